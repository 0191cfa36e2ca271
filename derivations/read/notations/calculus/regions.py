"""Integrals over a region in several variables: ∬_S f dx dy, and ∫ f d³r."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.calculus.integrals import integrand_and_differentials
from derivations.read.registry import PARTICULAR
from derivations.read.tex import vocabulary as words
from derivations.read.tex.syntax import Node, core, is_bold, letters, scripts
from derivations.read.usage import dummy_name, head
from derivations.terms.build import TRUE, fn, mul
from derivations.terms.nodes import Big, Call, Sym, Term
from derivations.terms.printing import latex


def _variables(reader: Reader, differential: Node) -> list[Node]:
    """Both the position and its length vary with d³r."""
    if differential.text != words.VOLUME:
        return [differential]
    (name,) = differential.parts
    base = scripts(name)[0]
    plain = core(base.text)
    fonts = sorted(
        own for own in reader.survey.letters if own == plain or (is_bold(own) and core(own) == plain)
    )
    bases = (base._replace(text=own) for own in fonts or [base.text])
    return [own if name is base else name._replace(parts=(own, *name.parts[1:])) for own in bases]


@hooks.operator(*words.INTEGRALS, precedence=PARTICULAR)
def over_a_region(reader: Reader, node: Node) -> Term | None:
    """The region is an unknown weight that is not negative, so all that holds of any region can be proved."""
    (below, above), (body, differentials) = node.parts[:2], integrand_and_differentials(node)
    has_volume = any(differential.text == words.VOLUME for differential in differentials)
    names = [name for differential in differentials for name in _variables(reader, differential)]
    if above or not (has_volume or (below and len(names) > 1)):
        return None
    if not all(head(name) and not any(scripts(name)[1:]) for name in names):
        return None
    variables = [Sym(dummy_name(name)) for name in names]
    ordered = sorted(variables, key=latex)
    template = reader.template()
    region = template.part(below) if below else ""
    weight = Call(rf"w_{{{region}}}({','.join(map(template.hole, ordered))})", tuple(template.args))
    term = mul(
        reader.varying(body, [letter for name in names for letter in letters(name)]), fn("abs", weight)
    )
    reader.doubt("nothing is known of the region of an integral in several variables")
    for variable in ordered:
        term = Big("integral", variable, Sym(rf"\mathcal{{D}}_{{{latex(variable)}}}"), TRUE, term)
    return term
