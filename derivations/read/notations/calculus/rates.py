"""Newton's dot and Lagrange's prime on a bare letter, in a text that shows the variable."""

from derivations.read import hooks
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.registry import GENERAL, USUAL
from derivations.read.tex.syntax import EMPTY, Node, core, factors, is_derivative, scripts
from derivations.read.tex.vocabulary import DIFFERENTIALS, VOLUME
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Derivative, Sym, Term

_USUAL_FUNCTIONS = (*"fghruvwxyz", r"\theta")


def _is_rate(reader: Reader, name: str) -> bool:
    survey = reader.survey
    moving = reader.variables if reader.context.letters_are_reused else survey.variables
    return "t" in {*survey.differentiated_by, *moving} or (
        "t" in survey.values and core(name) in survey.defined
    )


# The dot is read before the letter under it is looked for among the dummies.
@hooks.letter(precedence=USUAL - 1)
def rate(reader: Reader, node: Node) -> Term | None:
    base, below, above = scripts(node)
    if not base.text.startswith((r"\dot{", r"\ddot{")) or not _is_rate(reader, base.text):
        return None
    if node.kind == "script" and node.text:
        return None
    dots, _, inner = base.text[:-1].partition("{")
    letter = base._replace(text=inner)
    under = hooks.letter.first(
        inner, reader, node._replace(parts=(letter, below, EMPTY)) if below else letter
    )
    if not under:
        return None
    term = Derivative(under, Sym("t"))
    return raised(reader, node, Derivative(term, Sym("t")) if dots == r"\ddot" else term, above)


def _variables(reader: Reader) -> set[str]:
    """Those of the straight derivatives and the integrals nearby."""
    found: set[str] = set()
    for node in reader.nodes():
        if is_derivative(node) and factors(node.parts[1])[0].text in DIFFERENTIALS:
            found.add(scripts(factors(node.parts[1])[1])[0].text)
        elif node.kind == "operator":
            found.update(
                part.parts[0].text + part.text if part.kind == "script" else part.text
                for part in node.parts[3:]
                if part.text != VOLUME
            )
    return found


@hooks.letter(*_USUAL_FUNCTIONS, precedence=GENERAL)
def primed(reader: Reader, node: Node) -> Term | None:
    """Beside d/dx, y' is dy/dx."""
    base, below, above = scripts(node)
    survey, name = reader.survey, base.text
    if node is base or not node.text or below or survey.primes_transpose or name in survey.axes:
        return None
    variables = _variables(reader)
    is_own = name + node.text in {*reader.bound, *variables, *survey.defined} or name in survey.called
    if len(variables) != 1 or name in variables or is_own:
        return None
    by, spelling = Sym(variables.pop()), name + node.text
    slope = Option("derivative", f"${spelling}$ is a derivative by ${by.name}$")
    if (
        reader.choose("prime", slope, Option("letter", f"${spelling}$ is a letter of its own", Weight.FAINT))
        != slope.name
    ):
        return None
    term: Term = Sym(name)
    for _ in node.text:
        term = Derivative(term, by)
    return raised(reader, node, term, above)
