"""Doing the same to both sides of an equation or an inequality."""

from collections.abc import Iterator

from derivations.explain.calculation.forms import key
from derivations.explain.calculation.move import Rewrite, move
from derivations.explain.calculation.pieces import (
    base_and_exponent,
    coefficient,
    factors,
    inverted,
    quotient,
    scaled,
    summands,
    total,
    without,
)
from derivations.explain.calculation.setting import Setting
from derivations.terms.build import EULER, HALF, MINUS_ONE, ONE, TWO, ZERO, fn, is_fn, mul, num
from derivations.terms.nodes import Add, Num, Pow, Rel, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import shape_of
from derivations.terms.traverse import families, size

_REVERSED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _named(term: Term, otherwise: str) -> str:
    return f"${latex(term)}$" if size(term) <= 14 else otherwise


def _sides(term: Rel) -> Iterator[tuple[Term, Term, bool]]:
    yield term.left, term.right, False
    yield term.right, term.left, True


def _stated(term: Rel, own: Term, other: Term, is_swapped: bool) -> Rel:
    return term.but(left=other, right=own) if is_swapped else term.but(left=own, right=other)


@move(Rel)
def _move_a_term(term: Rel, _: Setting) -> Iterator[Rewrite]:
    for side, other, is_swapped in _sides(term):
        parts = summands(side)
        for place, part in enumerate(parts) if side is not ZERO and len(parts) < 8 else ():
            rest, opposite, there = (
                total(parts[:place] + parts[place + 1 :]),
                scaled(part, -1),
                summands(other),
            )
            twin = next((n for n, each in enumerate(there) if key(each) == key(part)), None)
            moved = total([other, opposite] if twin is None else there[:twin] + there[twin + 1 :])
            name = _named(opposite if coefficient(part) < 0 else part, "the same term")
            words = f"subtract {name} from both sides", f"add {name} to both sides"
            yield Rewrite(
                _stated(term, rest, moved, is_swapped), *(words[::-1] if coefficient(part) < 0 else words)
            )


def _times(side: Term, factor: Term, divides: bool) -> Term:
    """`side` multiplied or divided by `factor`, which cancels where it can."""

    def cancelled(part: Term) -> Term | None:
        own = factors(part)
        place = next(
            (n for n, f in enumerate(own) if f.divides != divides and key(f.term) == key(factor)), None
        )
        return None if place is None else without(part, [place])

    def changed(part: Term) -> Term:
        return cancelled(part) or (quotient(part, factor) if divides else mul(factor, part))

    if side is ZERO:
        return side
    if isinstance(factor, Num):
        ratio = 1 / factor.value if divides else factor.value
        is_neat = all((coefficient(part) * ratio).denominator == 1 for part in summands(side))
        return total(scaled(part, ratio) for part in summands(side)) if is_neat else scaled(side, ratio)
    if key(side) != key(factor) and isinstance(side, Add) and any(map(cancelled, summands(side))):
        return total(map(changed, summands(side)))
    return changed(side)


@move(Rel)
def _scale(term: Rel, _: Setting) -> Iterator[Rewrite]:
    found = [f for side in term.fields[1:] for part in summands(side) for f in factors(scaled(part, 1))]
    for factor, is_below in dict.fromkeys([*found, (MINUS_ONE, True)]):
        if isinstance(factor, Num) and factor.value.numerator in (1, -1):
            factor, is_below = num(1 / factor.value), True
        if shape_of(factor) or factor in (ZERO, ONE):
            continue
        name = _named(factor, "the same factor")
        words = f"multiply both sides by {name}", f"divide both sides by {name}"
        op = _REVERSED.get(term.op, term.op) if coefficient(factor) < 0 else term.op
        sides = (_times(side, factor, not is_below) for side in (term.left, term.right))
        if families(new := Rel(op, *sides)):
            sign = "" if op in ("=", "!=") or isinstance(factor, Num) else ", which is positive"
            reason, back = words if is_below else words[::-1]
            yield Rewrite(new, reason + sign, back + sign)


@move(Rel)
def _by_an_inverse(term: Rel, _: Setting) -> Iterator[Rewrite]:
    for side, other, is_swapped in _sides(term):
        word = [(n, f.term) for n, f in enumerate(factors(side)) if shape_of(f.term)]
        for (place, matrix), hand in (
            zip((word[0], word[-1]), ("left", "right"), strict=True) if word[1:] else ()
        ):
            if len(set(shape_of(matrix) or ())) == 1:
                is_inverse = isinstance(matrix, Pow) and matrix.exponent is MINUS_ONE
                inverse = matrix.fields[0] if is_inverse else Pow(matrix, MINUS_ONE)
                new = mul(inverse, other) if hand == "left" else mul(other, inverse)
                reason, back = (
                    f"multiply by {_named(each, 'the same matrix')} from the {hand}"
                    for each in (inverse, matrix)
                )
                yield Rewrite(_stated(term, without(side, [place]), new, is_swapped), reason, back)


@move(Rel, cost=1.2)
def _undo_a_function(term: Rel, _: Setting) -> Iterator[Rewrite]:
    logarithm, exponential = "take the logarithm of both sides", "exponentiate both sides"
    square, root = "square both sides", "take the root of both sides"
    for side, other, is_swapped in _sides(term) if not shape_of(term.left) else ():
        base, exponent = base_and_exponent(side)
        if is_fn(side, "log"):
            yield Rewrite(_stated(term, side.args[0], fn("exp", other), is_swapped), exponential, logarithm)
        elif base is EULER:
            yield Rewrite(_stated(term, exponent, fn("log", other), is_swapped), logarithm, exponential)
        elif exponent in (HALF, TWO):
            words = (square, root) if exponent is HALF else (root, square)
            yield Rewrite(
                _stated(term, base, Pow(other, HALF if exponent is TWO else TWO), is_swapped), *words
            )
    sides = term.left, term.right
    if term.op == "=" and ZERO not in sides and not shape_of(term.left):
        if any(factor.divides for side in sides for factor in factors(side)):
            yield Rewrite(Rel("=", *map(inverted, sides)), "take the reciprocal of both sides")
