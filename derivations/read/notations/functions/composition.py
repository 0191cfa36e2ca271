"""A function made of others that is applied: (g ∘ f)(x), g ∘ f(x) and (f + g)(x)."""

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.brackets import after_bracket
from derivations.read.notations.functions.calls import called
from derivations.read.registry import FALLBACK, PARTICULAR
from derivations.read.survey import Survey
from derivations.read.templates import not_understood, spelled
from derivations.read.tex.syntax import Node, is_bold, joined, letters, scripts
from derivations.read.usage import head
from derivations.terms.nodes import Sym, Term
from derivations.terms.traverse import substitute

_MAPS = (*"fgh", r"\phi", r"\varphi", r"\psi")
_PLACE = Node("letter", r"\mathit{argument}")
_AT_THE_PLACE = Node("group", "()", (_PLACE,))


def _is_map(survey: Survey, node: Node) -> bool:
    """Between vectors the ring is a product entry by entry, as in the f_t ∘ c(t) of a gate."""
    name, above = head(node), scripts(node)[2]
    is_function = name in _MAPS or name in survey.functions or name in survey.called
    return is_function and not is_bold(name) and (not above or spelled(above) == "-1")


def _maps(survey: Survey, node: Node) -> tuple[Node, ...]:
    """Those of g ∘ f, or else none."""
    is_ring = node.kind == "product" and set(node.ops) == {r"\circ"}
    return node.parts if is_ring and all(_is_map(survey, part) for part in node.parts) else ()


def _before_a_bracket(survey: Survey, node: Node) -> tuple[Node, ...]:
    """Those of g ∘ f(x)."""
    if node.kind != "product" or node.ops[-1] or node.parts[-1].text != "()":
        return ()
    return _maps(survey, node._replace(parts=node.parts[:-1], ops=node.ops[:-1]))


def _applied(reader: Reader, maps: tuple[Node, ...], bracket: Node) -> Term:
    term = called(reader, maps[-1], scripts(bracket)[0])
    for outer in reversed(maps[:-1]):
        term = substitute(called(reader, outer, _AT_THE_PLACE), {Sym(_PLACE.text): term})
    return after_bracket(reader, bracket, term)


@hooks.usage("")
def note_composed(survey: Survey, node: Node) -> None:
    """A letter that is composed stands without a bracket, and yet is no number."""
    if r"\circ" in node.ops:
        maps = _maps(survey, node) or _before_a_bracket(survey, node)
        survey.functions.update(name for name in map(head, maps) if name in _MAPS)


@hooks.factors("()", precedence=PARTICULAR)
def in_brackets(reader: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    maps = _maps(reader.survey, first.parts[0]) if scripts(rest[0])[0].text == "()" else ()
    return Taken(_applied(reader, maps, rest[0]), 2) if maps and first.kind == "group" else None


def _is_applied(survey: Survey, bracket: Node, argument: Node) -> bool:
    """Whether it is made of functions alone, or is a derivative at a point. (g + h)(x + 1) is a product."""
    own, inside = set(letters(scripts(bracket)[0])), argument.parts[0]
    is_point = inside.kind == "number" or bool(head(inside))
    is_slope = bracket.text.startswith("'") and not survey.primes_transpose and not any(map(is_bold, own))
    if is_slope and inside.kind == "number":
        return True
    if not own or not own.isdisjoint(letters(inside)):
        return False
    known = {*survey.functions, *survey.called}.difference(survey.values)
    return own <= known.union(_MAPS) and (is_point or is_slope or own <= known)


@hooks.factors("()", "[]", r"\{\}", precedence=FALLBACK - 1)
def made_of_functions(reader: Reader, first: Node, rest: list[Node], gap: str) -> Taken | None:
    """(f + g)(0) and (f g)′(0) are values of a function, and no multiples of 0."""
    argument = scripts(rest[0])[0]
    if gap or argument.text != "()" or not _is_applied(reader.survey, first, argument):
        return None
    applied = joined("product", [first, argument], [""])
    if not reader.context.unknown_becomes_atom:
        raise not_understood(applied)
    return Taken(after_bracket(reader, rest[0], reader.atom(applied)), 2)


@hooks.product(r"\circ", precedence=PARTICULAR)
def without_brackets(reader: Reader, node: Node) -> Term | None:
    maps = _before_a_bracket(reader.survey, node)
    return _applied(reader, maps, node.parts[-1]) if maps else None
