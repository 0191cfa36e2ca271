"""Densities, and means under them: E_{x ∼ q}, E_{q(z)}, E_q."""

from collections.abc import Callable, Sequence
from functools import partial

from derivations.read import hooks
from derivations.read.applications import as_probability
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.arithmetic.powers import raised
from derivations.read.notations.functions.calls import argument_of, unknown_call
from derivations.read.notations.probability.events import before_and_after_bar
from derivations.read.notations.probability.laws import names_a_law
from derivations.read.notations.probability.moments import EXPECTATION_SIGNS, MOMENT_SIGNS
from derivations.read.registry import PARTICULAR
from derivations.read.shapes import hooks as shape_hooks
from derivations.read.shapes.dimensions import Dimensions
from derivations.read.shapes.kinds import Kinds
from derivations.read.shapes.outlines import Outline
from derivations.read.survey import Survey
from derivations.read.templates import spelled
from derivations.read.tex.syntax import (
    EMPTY,
    Node,
    core,
    factors,
    is_bracket,
    is_capital,
    is_word,
    items,
    joined,
    letters,
    scripts,
    walk,
)
from derivations.read.usage import dummy_name, free_letters, head
from derivations.terms.applications import Density
from derivations.terms.build import all_of, fn, mul, power, sub
from derivations.terms.fields.probability import Average
from derivations.terms.nodes import Call, Property, Shape, Sym, Term

_EARLIEST = PARTICULAR - 1
_USUAL_DENSITIES = ("p", "q", "P", "Q")
_USUAL_VARIABLES = ("x", "y", "z", r"\tau", "a", "s")
_NAMED_LAWS = (r"\mathcal{N}", "N")
_WORDS = ("density", "densities", "pdf", "pdfs", "pmf", "pmfs", "distribution", "distributions")


def _applied(name: Node, argument: Node) -> Node:
    return joined("product", [name, Node("group", "()", (argument,))], [""])


def _listed(nodes: Sequence[Node]) -> Node:
    return joined("list", [*nodes], [","] * (len(nodes) - 1))


def _split(law: Node) -> tuple[Node, Node]:
    """The name of a law, and what is in its bracket."""
    name, *rest = factors(law)
    if not head(name) or rest[1:] or (rest and not is_bracket(rest[0])):
        return EMPTY, EMPTY
    return name, rest[0].parts[0] if rest else EMPTY


def _leading(argument: Node) -> tuple[Node, ...]:
    """What stands before a bar or a semicolon."""
    if argument.kind != "list":
        return (argument,) if argument else ()
    return argument.parts[: next((n for n, op in enumerate(argument.ops, 1) if op != ","), None)]


def _is_named(name: Node) -> bool:
    return name.text in _NAMED_LAWS or is_word(name.text) or name.text == r"\mathcal{U}"


def _factors(law: Node) -> list[Node]:
    """The calls of p(x) p(y | x)."""
    parts = factors(law)
    is_paired = len(parts) % 2 == 0 and all(map(is_bracket, parts[1::2]))
    return [joined("product", parts[n : n + 2], [""]) for n in range(0, len(parts), 2)] if is_paired else []


def variables_of(law: Node) -> tuple[Node, ...]:
    """The z of q(z | x). Nothing, for q, q(· | x) and N(0, 1)."""
    if len(calls := _factors(law)) > 1:
        return tuple(variable for call in calls for variable in variables_of(call))
    name, argument = _split(law)
    own = _leading(argument)
    is_point = not _is_named(name) or (argument.kind == "list" and len(own) < len(argument.parts))
    return own if is_point and all(head(node) and not scripts(node)[2] for node in own) else ()


def _written_calls(reader: Reader, name: Node) -> list[Node]:
    found = {
        spelled(bracket): _applied(name, bracket.parts[0])
        for tree in reader.trees
        for node in walk(tree)
        if node.kind == "product"
        for letter, bracket in zip(node.parts, node.parts[1:], strict=False)
        if is_bracket(bracket) and head(letter) == head(name) and spelled(letter) == spelled(name)
    }
    return list(found.values())


def calls_of(reader: Reader, name: Node) -> list[Node]:
    """The ways in which the formula, or else the text, calls the density `name`."""
    found = _written_calls(reader, name)
    if not found and head(name) in reader.survey.called:
        return [_applied(name, reader.survey.called[head(name)])]
    return found


def at(reader: Reader, law: Node, variables: Sequence[Node]) -> Node:
    """The call that gives the density of `law` at `variables`."""
    name, argument = _split(law)
    names = [*map(dummy_name, variables)]
    if sorted(map(dummy_name, variables_of(law))) == sorted(names):
        return law
    if not name:
        return EMPTY
    if not argument:
        calls = [call for call in calls_of(reader, name) if [*map(dummy_name, variables_of(call))] == names]
        if len(calls) > 1:
            reader.doubt(f"${spelled(name)}$ is read as ${spelled(calls[0])}$")
        return calls[0] if calls else _applied(name, _listed(variables))
    parts, ops = (argument.parts, argument.ops) if argument.kind == "list" else ((argument,), ())
    commas = [","] * (len(variables) - 1)
    if parts[0].text in (r"\cdot", r"\bullet") or (len(variables_of(law)) == 1 and not _is_named(name)):
        return _applied(name, joined("list", [*variables, *parts[1:]], [*commas, *ops]))
    return _applied(name, joined("list", [*variables, *parts], [*commas, ";", *ops]))


def density(reader: Reader, call: Node) -> Term:
    term = reader.value(call)
    if isinstance(term, Density):
        return term.but(is_certain=True)
    return as_probability(term) if type(term) is Call and not _is_named(_split(call)[0]) else term


def _implied_variables(reader: Reader, name: Node, body: Node) -> tuple[Node, ...]:
    """The variables of a law that is given by its name alone, if `body` holds them."""
    free = {letter.rstrip("'") for letter in free_letters(body)}
    inside = {dummy_name(node): node for node in walk(body) if head(node) and scripts(node)[0].text in free}
    options = {
        tuple(map(dummy_name, own)): own
        for call in calls_of(reader, name)
        if (own := variables_of(call)) and inside.keys() >= set(map(dummy_name, own))
    }
    if options:
        return max(options.values(), key=len)
    is_density = head(name) in reader.survey.marked["density"] or core(head(name)) in _USUAL_DENSITIES
    usual = [inside[letter] for letter in _USUAL_VARIABLES if letter in inside]
    return (usual[0],) if is_density and len(usual) == 1 else ()


def _sole_variable(law: Node, body: Node) -> tuple[Node, ...]:
    """The one letter of `body` that is no parameter of a named law."""
    own = free_letters(body).difference(letters(law))
    if any(map(is_capital, letters(factors(law)[-1]))):
        return ()  # The variable may be a vector.
    is_plain = len(own) == 1 and all(not scripts(node)[1] for node in walk(body))
    return tuple(Node("letter", name) for name in own if is_plain and name in _USUAL_VARIABLES)


def _draws(reader: Reader, below: Node, body: Node) -> list[tuple[Sequence[Node], Node]]:
    """The variables that the subscript of an expectation draws, each with the call of its density."""
    found: list[tuple[Sequence[Node], Node]] = []
    waiting: list[Node] = []
    for item in items(below):
        if item.ops == (r"\sim",):
            drawn = item.parts[0].parts[0] if item.parts[0].text == "()" else item.parts[0]
            own, waiting = [*waiting, *items(drawn)], []
            found.append((own, at(reader, item.parts[1], own)))
        elif head(item) and item is not below:
            waiting.append(item)
        elif head(item):
            own = [*_implied_variables(reader, item, body)]
            found.append((own, at(reader, item, own) if own else EMPTY))
        elif names_a_law(item) and not variables_of(item):
            own = [*_sole_variable(item, body)]
            found.append((own, at(reader, item, own) if own else EMPTY))
        elif calls := _factors(item):
            found += [(variables_of(call), call) for call in _in_order(calls)]
        else:
            return []
    is_read = all(own and call and all(map(head, own)) for own, call in found)
    return found if is_read and not waiting else []


def _in_order(calls: list[Node]) -> list[Node]:
    """In p(y | x) p(x), x is drawn first."""
    first = {dummy_name(variable) for variable in variables_of(calls[-1])}
    return calls[::-1] if calls[1:] and not first.isdisjoint(letters(calls[0])) else calls


def _averaged(reader: Reader, draws: list[tuple[Sequence[Node], Node]], body: Callable[[], Term]) -> Term:
    if not draws:
        return body()
    (variables, call), *others = draws
    with reader.binding(variables) as bound:
        return Average("E", tuple(bound), density(reader, call), _averaged(reader, others, body))


@hooks.applied(*MOMENT_SIGNS, precedence=_EARLIEST)
def moment_under_density(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Term | None:
    (base, below, above), body = scripts(sign), argument_of(rest[0])
    if not below or any(item.kind in ("list", "chain") for item in items(body)) or len(items(body)) > 2:
        return None
    is_mean = base.text in (*EXPECTATION_SIGNS, "E")
    if body.kind == "list" if is_mean else base.text in ("D", "V"):
        return None
    if not (draws := _draws(reader, below, body)):
        return None
    first, last = (partial(reader.value, items(body)[place]) for place in (0, -1))
    moment = _averaged(reader, draws, first)
    if not is_mean:
        means = moment, _averaged(reader, draws, last)
        moment = _averaged(
            reader, draws, lambda: _outer(reader, sub(first(), means[0]), sub(last(), means[1]))
        )
    return after_bracket(reader, rest[0], raised(reader, sign, moment, above))


def _outer(reader: Reader, first: Term, second: Term) -> Term:
    if reader.survey.axes:
        return mul(first, fn("transpose", second))
    return power(first, 2) if first is second else mul(first, second)


@hooks.factors(*EXPECTATION_SIGNS, "E", precedence=PARTICULAR)
def unbracketed_mean(reader: Reader, sign: Node, rest: list[Node], _gap: str) -> Taken | None:
    """E_q log p(x) acts on all the factors that follow."""
    body = joined("product", rest, [""] * (len(rest) - 1))
    if is_bracket(scripts(rest[0])[0]) or not (draws := _draws(reader, scripts(sign)[1], body)):
        return None
    return Taken(_averaged(reader, draws, partial(reader.value, body)), len(rest) + 1)


@hooks.scripted(r"\langle\rangle", precedence=PARTICULAR)
def angles_under_named_law(reader: Reader, node: Node) -> Term | None:
    base, law, above = node.parts
    if above or not law or not names_a_law(law) or not (draws := _draws(reader, law, base.parts[0])):
        return None
    return _averaged(reader, draws, partial(reader.value, base.parts[0]))


@hooks.letter("p", "q", precedence=PARTICULAR)
def density_without_argument(reader: Reader, node: Node) -> Term | None:
    """The q_φ of a formula that also has q_φ(z). A plain p may be a number, and so may p_i."""
    _, below, above = scripts(node)
    if above or below.text not in (r"\theta", r"\phi", r"\varphi"):
        return None
    calls = [call for call in _written_calls(reader, node) if variables_of(call)]
    return reader.value(calls[0]) if len(calls) == 1 else None


@hooks.call(precedence=PARTICULAR)
def density_by_any_name(reader: Reader, letter: Node, argument: Node) -> Term | None:
    """A function that is declared a density, and the policy π(a | s)."""
    is_policy = scripts(letter)[0].text == r"\pi" and before_and_after_bar(argument)[1]
    if not is_policy and head(letter) not in reader.survey.marked["density"]:
        return None
    return None if scripts(letter)[2] else unknown_call(reader, letter, argument, is_density=True)


@hooks.words(*_WORDS, "probability density", "probability densities", "probability distribution")
def densities_in_words(reader: Reader, subjects: Sequence[Node], phrase: str) -> Term:
    names = (Sym(scripts(_split(node)[0])[0].text) for node in subjects)
    return all_of(*(Property("pmf" if "pmf" in phrase else "density", (name,)) for name in names))


@hooks.words("discrete")
def discrete_variables(reader: Reader, subjects: Sequence[Node], _phrase: str) -> Term:
    return all_of(*(Property("random", (reader.value(node),)) for node in subjects))


@hooks.declaration()
def note_density(survey: Survey, subject: Node, relation: str, _other: Node) -> None:
    if not set(_WORDS).isdisjoint(relation.split()) and not is_capital(core(head(subject)).strip("PQ")):
        survey.marked["density"].add(head(subject))
        survey.marked["law"].add(head(subject))


@shape_hooks.outline("Average")
def average_outline(kinds: Kinds, term: Average) -> Outline:
    return kinds.outline(term.body)


@shape_hooks.sizes("Average")
def average_sizes(dimensions: Dimensions, term: Average) -> Shape:
    dimensions.shape(term.density)
    return dimensions.shape(term.body)
