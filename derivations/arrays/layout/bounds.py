"""How far an index can reach, as an expression in the sizes."""

from collections.abc import Mapping
from fractions import Fraction
from functools import reduce

from derivations.errors import UnsupportedError
from derivations.terms.build import ONE, ZERO, add, fn, mul, num, sub, summands_of
from derivations.terms.nodes import Fn, Mul, Num, Range, Sym, Term
from derivations.terms.printing import latex
from derivations.terms.shapes import dimension
from derivations.terms.traverse import free_symbols

Scope = Mapping[Sym, Range]
"""The range of each index in scope."""


def coefficients(term: Term) -> dict[Term, Fraction]:
    """`term` as a linear combination. The constant is the coefficient of `ONE`."""
    total, found = dimension(term), dict[Term, Fraction]()
    for part in summands_of(total):
        match part:
            case Num(value):
                found[ONE] = value
            case Mul((Num(value), *rest)):
                found[mul(*rest)] = value
            case _:
                found[part] = Fraction(1)
    return found


def difference(left: Term, right: Term) -> Term:
    return dimension(sub(left, right))


def length(span: Range) -> Term:
    return difference(add(span.high, ONE), span.low)


def at_most(small: Term, large: Term) -> bool:
    """Whether `small` ≤ `large` once all sizes are large."""
    if isinstance(large, Fn) and large.name == "max" and any(at_most(small, arg) for arg in large.args):
        return True
    gap = coefficients(sub(large, small))
    growth = [count for atom, count in gap.items() if atom is not ONE]
    return min(growth or [gap.get(ONE, Fraction(0))]) >= 0


def never_negative(term: Term, scope: Scope) -> bool:
    """Whether `term` ≥ 0 for all sizes from 1 up."""
    lowest = reach(term, scope).low
    return at_most(ZERO, lowest) and sum(coefficients(lowest).values()) >= 0


def contains(outer: Range, inner: Range) -> bool:
    return at_most(outer.low, inner.low) and at_most(inner.high, outer.high)


def _greater(first: Term, second: Term) -> Term:
    return second if at_most(first, second) else first if at_most(second, first) else fn("max", first, second)


def _lesser(first: Term, second: Term) -> Term:
    return first if at_most(first, second) else second if at_most(second, first) else fn("min", first, second)


def union(first: Range, second: Range) -> Range:
    return Range(_lesser(first.low, second.low), _greater(first.high, second.high))


def reach(index: Term, scope: Scope) -> Range:
    """The least and the greatest value of `index`, while the indices in `scope` run."""
    return Range(_extreme(index, scope, False), _extreme(index, scope, True))


def _extreme(term: Term, scope: Scope, upper: bool) -> Term:
    # Inner indices go first: their bounds may hold outer ones, which then cancel, as in i - j with j ≤ i.
    parts = coefficients(term)
    running = [atom for atom in parts if not free_symbols(atom).isdisjoint(scope)]
    if not running:
        return dimension(term)
    order: list[Term] = [*scope]
    atom = max(running, key=lambda atom: order.index(atom) if atom in scope else len(order))
    upward = (parts[atom] > 0) == upper
    match atom:
        case Sym(indices=()):
            end = scope[atom].high if upward else scope[atom].low
        case Fn("max" | "min" as name, args):
            end = reduce(_greater if name == "max" else _lesser, [_extreme(a, scope, upward) for a in args])
        case _:
            raise UnsupportedError(f"cannot tell how far the index ${latex(term)}$ reaches")
    return _extreme(add(term, mul(num(parts[atom]), sub(end, atom))), scope, upper)
