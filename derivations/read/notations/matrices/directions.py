"""Letters with hats as unit vectors, under a dot or a cross."""

from itertools import product

from derivations.read import hooks
from derivations.read.hooks import Taken
from derivations.read.interpreter import Reader
from derivations.read.notations.arithmetic.products import Factors, closed
from derivations.read.notations.matrices.products import is_column
from derivations.read.registry import PARTICULAR
from derivations.read.templates import not_understood
from derivations.read.tex.syntax import Node, letters
from derivations.terms.build import ONE, ZERO, add, mul, neg
from derivations.terms.claim import Option, Weight
from derivations.terms.nodes import Add, Mul, Sym, Term
from derivations.terms.traverse import subterms


def _hatted(*names: str) -> list[str]:
    return [rf"\hat{{{name}}}" for name in names]


_FRAMES: tuple[list[str], ...] = (_hatted(*"xyz"), _hatted(*"ijk"), _hatted(r"\imath", r"\jmath", "k"))
_FRAMES += tuple([rf"\hat{{\mathbf{{{axis}}}}}" for axis in axes] for axes in ("xyz", "ijk"))
_FRAMES += tuple([f"{e}_{{{axis}}}" for axis in "xyz"] for e in (r"\hat{e}", r"\vec{e}", r"\mathbf{e}"))
_POLAR = _hatted("r", r"\theta", r"\phi")
_DIRECTIONS = {r"\hat{n}", *_POLAR}.union(*_FRAMES)

Components = list[tuple[Term, str]]


def _has_direction(term: Term | None) -> bool:
    return term is not None and any(isinstance(p, Sym) and p.name in _DIRECTIONS for p in subterms(term))


def _are_unit_vectors(reader: Reader) -> bool:
    """They are estimates, unless the text has arrows or a whole frame."""
    known = reader.survey.letters
    is_likely = any(map(known.issuperset, _FRAMES)) or any(name.startswith(r"\vec{") for name in known)
    weights = (Weight.PLAUSIBLE, Weight.FAINT) if is_likely else (Weight.FAINT, Weight.PLAUSIBLE)
    vectors = Option("unit vectors", "letters with hats are unit vectors", weights[0])
    numbers = Option("numbers", "letters with hats are numbers", weights[1])
    return reader.choose("hats", vectors, numbers) == vectors.name


def _components(reader: Reader, node: Node, term: Term) -> Components:
    match term:
        case Sym(name, ()) if name in _DIRECTIONS:
            return [(ONE, name)]
        case Add(args):
            return [each for arg in args for each in _components(reader, node, arg)]
        case Mul(args) if sum(map(_has_direction, args)) == 1:
            *numbers, vector = sorted(args, key=_has_direction)
            if not is_column(reader, numbers):
                return [(mul(*numbers, size), name) for size, name in _components(reader, node, vector)]
    raise not_understood(node)


def _of_two(node: Node, first: str, sign: str, second: str) -> Term:
    if first == second:
        return ONE if sign == r"\cdot" else ZERO
    if sign == r"\cdot" and first in _POLAR and second in _POLAR:
        return ZERO
    frame = next((frame for frame in _FRAMES if first in frame and second in frame), None)
    if frame is None:
        raise not_understood(node)
    if sign == r"\cdot":
        return ZERO
    (third,) = (Sym(name) for name in frame if name not in (first, second))
    return third if frame[frame.index(second) - 1] == first else neg(third)


@hooks.times(r"\cdot", r"\times", precedence=PARTICULAR)
def between_directions(
    reader: Reader, node: Node, left: Factors, sign: str, right: Factors
) -> Factors | None:
    if not all(any(map(_has_direction, side)) for side in (left, right)) or not _are_unit_vectors(reader):
        return None
    reader.conditions.append("letters with hats are unit vectors, and those of the axes a right-handed frame")
    pairs = product(*(_components(reader, node, mul(*closed(side))) for side in (left, right)))
    return [add(*(mul(a, b, _of_two(node, first, sign, second)) for (a, first), (b, second) in pairs))]


@hooks.factors(r"\int", r"\oint")
def along_a_direction(_: Reader, first: Node, rest: list[Node], _gap: str) -> Taken | None:
    """In ∫ F x̂ · dx x̂ the last x̂ belongs to the differential, and is no factor of the integral."""
    if rest[0].text in _DIRECTIONS and not _DIRECTIONS.isdisjoint(letters(first)):
        raise not_understood(first)
    return None
