"""X ∼ a law, and samples from one."""

from collections.abc import Sequence

from derivations.errors import UnsupportedError
from derivations.read import hooks
from derivations.read.applications import law_named
from derivations.read.conventions.completion import subscripts
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.functions.parametrisations import as_meant
from derivations.read.notations.probability.independence import identically, mutually
from derivations.read.notations.probability.outcomes import CONTINUOUS
from derivations.read.notations.statements.descriptions import generic
from derivations.read.registry import GENERAL, PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import ONE_BY_ONE, Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import COLUMN, MATRIX, SCALAR, Outline
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import (
    Node,
    core,
    factors,
    is_bracket,
    is_ellipsis,
    items,
    letters,
    scripts,
    unbraced,
)
from derivations.read.tex.vocabulary import SAMPLED
from derivations.read.usage import head, said, value_letters
from derivations.terms.applications import Density
from derivations.terms.build import ONE, ZERO, all_of, fn, is_fn
from derivations.terms.fields.laws import Distributed, Law
from derivations.terms.nodes import Expect, Identity, Property, Rel, Shape, Sym, Term
from derivations.terms.traverse import replace, subterms

HAS_LAW, SAMPLE_SIZE = "has a named law", "size of a sample"
"""Words of the survey."""
_DISCRETE = {"Bernoulli", "binomial", "Poisson", "geometric", "negative binomial", "hypergeometric"}
_INDEPENDENT = {"iid", "i.i.d", "i.i.d.", "independent", "independently"}


def _written(node: Node) -> tuple[str, Sequence[Node]]:
    """The law that `node` names, and its parameters. The name is empty if it is not known."""
    first, *rest = factors(node)
    base, below, above = scripts(first)
    name, bracket = core(base.text), rest[0] if len(rest) == 1 else None
    if base.kind != "letter" or (rest and not bracket) or (above and (name, above.text) != (r"\chi", "2")):
        return "", ()
    if bracket and bracket.kind == "group" and is_bracket(bracket) and bracket.parts[0].text == r"\{\}":
        bracket = bracket.parts[0]
    if bracket and (bracket.kind != "group" or bracket.text not in ("()", "[]", r"\{\}", "[)", "(]")):
        return "", ()
    inside = bracket.parts[0] if bracket else unbraced(below)
    parameters = items(inside.parts[0] if not bracket and inside.text == "()" else inside) if inside else ()
    if bracket and bracket.text == r"\{\}" and law_named(name, 2) == "uniform":
        is_run = len(parameters) > 2 and is_ellipsis(parameters[-2])
        steps = [p.text for p in parameters[:-2]]
        is_run = is_run and steps in (steps[:1], ["0", "1"], ["1", "2"], ["0", "1", "2"], ["1", "2", "3"])
        return ("discrete uniform", (parameters[0], parameters[-1])) if is_run else ("", ())
    if any(parameter.kind in ("list", "chain", "sign") for parameter in parameters):
        return "", ()
    found = law_named(name, len(parameters))
    return (found, parameters) if not (bracket and below) or found == "normal" else ("", ())


def names_a_law(node: Node) -> bool:
    """Whether `node` is a law by a name that no function of a random variable has."""
    return bool(_written(node)[0]) and len(factors(node)[0].text) > 1


def may_be_continuous(survey: Survey, node: Node) -> bool:
    """Whether `node` holds a variable with a continuous law, or one that may be defined by such."""
    lawful, names = survey.marked[CONTINUOUS], set(letters(node))
    defined = {name.removesuffix("_") for name in survey.defined}
    return bool(lawful) and not names.isdisjoint(lawful | defined)


def law_of(reader: Reader, node: Node) -> Law | None:
    name, parameters = _written(node)
    if not name or name == "matrix normal":
        return None
    is_mixture = any(
        letter in reader.survey.marked["has a law"] for p in parameters for letter in value_letters(p)
    )
    if is_mixture and not reader.context.premises_are_complete:
        return None  # It holds only given the parameter.
    return as_meant(reader, Law(name, tuple(map(reader.value, parameters))))


@hooks.relation(r"\sim", precedence=PARTICULAR - 1)
def before_asymptotics(reader: Reader, left: Node, op: str, right: Node) -> Term | None:
    """In Σ Z_i² ∼ χ²_n, both sides hold an n, and yet it is no statement about growth."""
    is_about_chance = names_a_law(right) or (reader.survey.marked[HAS_LAW] and _written(right)[0])
    return distributed_as(reader, left, op, right) if is_about_chance else None


@hooks.clause("|", precedence=PARTICULAR)
def conditional_law(reader: Reader, parts: list[Node], ops: list[str]) -> Taken | None:
    """X | N ∼ Bin(N, p), and X | N = n ∼ Bin(n, p). A law is given its random parameters in any case."""
    if ops[:1] != ["|"] or not head(parts[0]) or parts[1].ops not in ((r"\sim",), ("=", r"\sim")):
        return None
    *names, written = parts[1].parts
    if not all(map(head, names)) or not (law := law_of(reader, written)):
        return None
    variable, given, value = map(reader.value, (parts[0], names[0], names[-1]))
    if not isinstance(value, Sym) or value not in subterms(law):
        return None
    law = law.but(parameters=tuple(replace(parameter, value, given) for parameter in law.parameters))
    return Taken(
        all_of(Property("random", (variable,)), Property("random", (given,)), Distributed(variable, law)), 2
    )


def _two_moments(reader: Reader, variable: Term, law: Node) -> list[Term]:
    """(μ, σ²) and WN(0, σ²) give a mean and a variance."""
    *name, bracket = factors(law)
    parameters = items(bracket.parts[0]) if bracket.text == "()" else ()
    if len(parameters) != 2 or "".join(core(part.text) for part in name) not in ("", "WN"):
        return []
    moments = Expect(variable), fn("Var", variable)
    return [Rel("=", moment, reader.value(value)) for moment, value in zip(moments, parameters, strict=True)]


@hooks.relation(r"\sim", SAMPLED, precedence=GENERAL)
def distributed_as(reader: Reader, left: Node, op: str, right: Node) -> Term | None:
    if op == SAMPLED:
        return _sample(reader, items(left), right)
    if not (law := law_of(reader, right)) and not head(left):
        return None
    variable = reader.value(left)
    if law and law.name == "normal" and is_fn(variable, "log") and isinstance(variable.args[0], Sym):
        variable, law = variable.args[0], law.but(name="log-normal")
    said: list[Term] = [Property("random", (variable,))] if isinstance(variable, Sym) or head(left) else []
    if not law:
        reader.doubt(f"the law ${spelled(right)}$ is used only in part")
        return all_of(*said, *_two_moments(reader, variable, right))
    # On a page, a step may unfold a moment as it does a definition.
    stated = Distributed(variable, law)
    return all_of(*said, stated, *(() if reader.context.premises_are_complete else stated.moments))


def _sample(reader: Reader, subjects: Sequence[Node], law: Node) -> Term:
    names = generic(subjects[:-1], subjects[-1])
    if not all(map(head, names)):
        raise UnsupportedError("only letters can be a sample")
    operators = (node for node in reader.nodes() if node.kind == "operator")
    if len(subjects) > len(names) and any(head(node.parts[0]) and not node.parts[1] for node in operators):
        reader.doubt("an index without bounds may be meant to run through the sample")
    variables = [reader.value(name) for name in names]
    if variables[1:] and any(map(subscripts, variables)):
        raise UnsupportedError("independence at a shared index is not understood")
    laws = (distributed_as(reader, name, r"\sim", law) or all_of() for name in names)
    is_single = len(variables) == 1 and not scripts(names[0])[1]
    alike = (
        []
        if _written(law)[0] or set(letters(law)) & set(letters(scripts(names[0])[1]))
        else [identically(variables)]
    )
    return all_of(*laws, *alike, *([] if is_single else [mutually(variables, False)]))


@hooks.clause(",", r"\sim", precedence=PARTICULAR)
def shared_law(reader: Reader, parts: list[Node], ops: list[str]) -> Taken | None:
    """X, Y ∼ a law, where the sign or the words after it say that they are independent."""
    last = next((place for place, part in enumerate(parts) if not head(part) and not is_ellipsis(part)), None)
    if last is None or set(ops[:last]) - {","} or parts[last].ops not in ((r"\sim",), (SAMPLED,)):
        return None
    is_said = last < len(ops) and said(ops[last]).strip("(), ") in _INDEPENDENT
    if not is_said and parts[last].ops != (SAMPLED,):
        return None
    subject, law = parts[last].parts
    return Taken(_sample(reader, [*parts[:last], subject], law), last + 1)


@hooks.declaration(r"\sim", SAMPLED)
def note_law(survey: Survey, subject: Node, _relation: str, law: Node) -> None:
    survey.declared |= {head(subject), head(law)}
    survey.marked["has a law"].add(head(subject))
    name, *brackets = factors(law)
    if name.text not in ("p", "q", "P", "Q", "f"):
        survey.marked["parameter"].update(letter for part in brackets for letter in value_letters(part))
    kind, parameters = _written(law)
    if kind:
        survey.marked["parameter"].update(letter for part in parameters for letter in value_letters(part))
        survey.marked[HAS_LAW].add(head(subject))
        survey.marked[SAMPLE_SIZE].update(set(letters(scripts(subject)[1])) - set("ijk"))
    if kind and kind not in (*_DISCRETE, "discrete uniform"):
        survey.marked[CONTINUOUS].add(scripts(subject)[0].text)


def _normal_parts(term: Distributed | Density) -> tuple[Term, ...]:
    """The point, the mean and the variance of a normal law."""
    if isinstance(term, Distributed):
        return (term.variable, *term.law.parameters) if term.law.name == "normal" else ()
    return term.args if term.law == "normal" and term.is_certain else ()


@shape_hooks.evidence("Distributed", "Density")
def note_covariance(kinds: Kinds, term: Distributed | Density) -> None:
    """A variance Σ is a matrix."""
    for spread in _normal_parts(term)[2:]:
        if isinstance(spread, Sym) and spread.parts.letter == r"\Sigma":
            kinds.insist(spread, MATRIX)


@shape_hooks.outline("Distributed", "Density")
def normal_outline(kinds: Kinds, term: Distributed | Density) -> Outline | None:
    parts = _normal_parts(term)
    if parts and (any(map(kinds.is_array, parts)) or Identity in map(type, subterms(parts[2]))):
        for part, outline in zip(parts, (COLUMN, COLUMN, MATRIX), strict=True):
            kinds.as_array(part, outline)
    return SCALAR if parts else None


@shape_hooks.sizes("Distributed", "Density")
def normal_sizes(dimensions: Dimensions, term: Distributed | Density) -> Shape | None:
    if not (parts := _normal_parts(term)):
        return None
    column = dimensions.square(parts[2])[0], ONE
    for part in (part for part in parts[:2] if part is not ZERO):
        dimensions.same(dimensions.shape(part), column)
    return ONE_BY_ONE
