"""Rules that change the range of a sum. Narrowing is always sound; widening needs a defined summand."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, product
from typing import TYPE_CHECKING

from flint import fmpq_poly

from derivations.kernel.core import brackets, facts, hypotheses
from derivations.kernel.core.domains import SERIES
from derivations.kernel.core.dummies import is_open_dummy
from derivations.kernel.core.polynomials import (
    Poly,
    brackets_of,
    exact,
    minus,
    offset_of,
    plus,
    poly_of,
    product_term,
    scaled,
    shifted,
    term_of,
    value_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Binders, Scope
from derivations.kernel.theories.sums import totals
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.terms.build import INTEGERS, ONE, ZERO, add, is_fn, mul, num, power, sub
from derivations.terms.nodes import Add, Call, Entry, Rel, Sym, Term
from derivations.terms.traverse import children, free_symbols, per_term, sort_key, substitute, subterms

if TYPE_CHECKING:
    from derivations.kernel.theories.sums.totals import Total

_LONGEST_ENUMERATION = 128
FARTHEST_BOUNDARY = 8
_HIGHEST_POWER = 40


def solved(side: Poly, var: Sym) -> tuple[int, Poly] | None:
    """If `side` is ±(var - value): that sign and that value."""
    slope = side.get(((var, 1),), 0)
    rest = {monomial: c for monomial, c in side.items() if monomial != ((var, 1),)}
    if slope not in (1, -1) or any(var in free_symbols(atom) for monomial in rest for atom, _ in monomial):
        return None
    return int(slope), scaled(rest, -slope)


def bounds(guards: tuple[Term, ...], var: Sym) -> tuple[list[Term], list[Term], tuple[Term, ...]] | None:
    """The lower bounds, the upper bounds and the other guards, if every guard on `var` is a plain bound."""
    ends: dict[int, list[Term]] = {1: [], -1: []}
    for guard in guards:
        if var in free_symbols(guard):
            solution = solved(brackets.side_of(guard), var)
            if solution is None or not (isinstance(guard, Rel) and guard.op == ">="):
                return None
            ends[solution[0]].append(term_of(solution[1]))
    return ends[1], ends[-1], tuple(guard for guard in guards if var not in free_symbols(guard))


def indices(binders: Binders) -> list[Sym]:
    return [var for var, domain in binders if domain in (INTEGERS, SERIES)]


def _without(binders: Binders, var: Sym) -> Binders:
    return tuple(binder for binder in binders if binder[0] is not var)


@rewrite("empty range")
def empty(scope: Scope, guards: tuple[Term, ...]) -> Poly | None:
    """A sum under guards that no integers meet is 0."""
    return {} if guards and brackets.impossible(scope, guards) else None


def pruned(scope: Scope, guards: tuple[Term, ...]) -> tuple[Term, ...]:
    """The guards that do not follow from the others. The only bound of its kind never does."""
    kept = sorted(guards, key=sort_key)
    for guard in list(kept):
        others = tuple(other for other in kept if other is not guard)
        alone = any(var in scope.own for var, _ in _directions(guard).difference(*map(_directions, others)))
        is_only_bound = alone and isinstance(guard, Rel) and guard.op == ">="
        if not is_only_bound and brackets.implied(scope, others, guard):
            kept.remove(guard)
    return tuple(kept)


@per_term
def _directions(guard: Term) -> frozenset[tuple[Term, bool]]:
    """The dummies that a guard bounds, and whether from below."""
    side, inequality = brackets.side_of(guard), isinstance(guard, Rel) and guard.op == ">="
    slopes = [
        (m[0][0], c) for m, c in side.items() if m and isinstance(m[0][0], Sym) and is_open_dummy(m[0][0])
    ]
    return frozenset(
        (var, below) for var, c in slopes for below in ((c > 0,) if inequality else (True, False))
    )


def _at(scope: Scope, binders: Binders, guards: tuple[Term, ...], body: Term, var: Sym, value: Term) -> Poly:
    rest = tuple(substitute(guard, {var: value}) for guard in guards)
    return totals.total(scope, _without(binders, var), rest, substitute(body, {var: value}))


@rewrite("one-point")
def one_point(scope: Scope, binders: Binders, guards: tuple[Term, ...], body: Term) -> Poly | None:
    """Under the guard k = t, the sum over k is its term at t, if t meets the other guards."""
    for guard, var in product(guards, reversed(indices(binders))):
        if isinstance(guard, Rel) and guard.op == "=" and (solution := solved(brackets.side_of(guard), var)):
            return _at(scope, binders, guards, body, var, term_of(solution[1]))
    return None


def is_inhabited(scope: Scope, piece: Total, known: tuple[Term, ...]) -> bool:
    """Whether some values of the dummies meet the guards. Unknown sets and paths are not empty."""
    if brackets_of(piece.summand):
        return False
    bare, guards = hypotheses.under(scope, piece.binders, ()), piece.guards
    for var in reversed(indices(piece.binders)):
        if (found := bounds(guards, var)) is None:
            return False
        lows, highs, guards = found
        guards += tuple(brackets.tidied(bare, Rel("<=", low, high)) for low in lows for high in highs)
    missing = [guard for guard in guards if not brackets.implied(scope, known, guard)]
    for guard in missing:
        scope.doubt(guard)
    if not missing and any(isinstance(domain, Sym) for _, domain in piece.binders):
        scope.trail.append(totals.NOT_EMPTY)
    return not missing


def axis_of(scope: Scope, guards: tuple[Term, ...], index: Term) -> Term | None:
    tidied = tuple(brackets.tidied(scope, guard) for guard in guards)
    return next(
        (axis for axis in scope.style.axes if brackets.implied(scope, tidied, Rel("<=", index, axis))), None
    )


@reduces_total(rank=200)
@rewrite("split into chambers")
def _chambers(scope: Scope, piece: Total) -> Poly | None:
    """A sum splits into the parts where j < k, j = k and j > k, or where k ≤ m and k > m."""
    if not scope.style.axes or not piece.is_finite:
        return None
    bare = hypotheses.under(scope, piece.binders, ())
    axes = {i: axis_of(bare, piece.guards, i) for i in (*indices(piece.binders), *scope.style.marks)}
    for first, second in combinations(axes, 2):
        if piece.involves(first) and axes[first] and axes[first] is axes[second]:
            parts = [Rel(op, first, second) for op in ("<=>" if piece.involves(second) else ("<=", ">"))]
            decided = any(brackets.implied(bare, piece.guards, part) for part in parts)
            if not decided and facts.is_defined(bare, second) and facts.is_integer(bare, bare.normal(second)):
                return plus(*(piece.under(scope, *piece.guards, part) for part in parts))
    return None


@reduces_total(rank=300)
@rewrite("excluded index")
def _without_exclusion(scope: Scope, piece: Total) -> Poly | None:
    """The sum over k ≠ i is the whole sum less its term at i, if that has a value. Else it splits at i."""
    for guard in piece.guards:
        if isinstance(guard, Rel) and guard.op == "!=" and piece.involves(guard):
            rest = tuple(other for other in piece.guards if other is not guard)
            if totals.has_value(scope, piece, rest):
                return minus(piece.under(scope, *rest), piece.under(scope, *rest, Rel("=", guard.left, ZERO)))
            return plus(*(piece.under(scope, *rest, Rel(op, guard.left, ZERO)) for op in "<>"))
    return None


@reduces_total(rank=500)
@rewrite("write out")
def _enumerated(scope: Scope, piece: Total) -> Poly | None:
    """A range of fixed, short length is written out term by term."""
    for var in indices(piece.binders):
        ends = [solved(brackets.side_of(g), var) for g in piece.guards if isinstance(g, Rel) and g.op == ">="]
        lows, highs = ([end[1] for end in ends if end and end[0] == side] for side in (1, -1))
        for low, high in product(lows, highs):
            length = value_of(minus(high, low))
            if length is not None and length < _LONGEST_ENUMERATION:
                values = (term_of(shifted(low, step)) for step in range(int(length) + 1))
                return plus(*(_at(scope, piece.binders, piece.guards, piece.body, var, v) for v in values))
    return None


@reduces_total(rank=600)
@rewrite("power sum")
def _power_sum(scope: Scope, piece: Total) -> Poly | None:
    """Σ k^p from a to b is (B(b + 1) - B(a)) / (p + 1) if a ≤ b.

    B is Bernoulli's polynomial of degree p + 1.
    """
    for var in reversed(indices(piece.binders)):
        degree, rest = dict(piece.summand).get(var, 0), product_term(without(piece.summand, var))
        found = bounds(piece.guards, var)
        if var in free_symbols(rest) or not 0 <= degree <= _HIGHEST_POWER or not (found and all(found[:2])):
            continue
        lows, highs, others = found
        if rivals := next((ends for ends in (lows, highs) if len(ends) > 1), None):
            return plus(*(piece.under(scope, *piece.guards, Rel(op, *rivals[:2])) for op in ("<", ">=")))
        coefficients = (fmpq_poly.bernoulli_poly(int(degree) + 1) / (int(degree) + 1)).coeffs()
        above, below = (
            add(*(mul(num(exact(c)), power(end, n)) for n, c in enumerate(coefficients) if c and n))
            for end in (add(highs[0], ONE), lows[0])
        )
        # The formula also gives 0 for the range that has just become empty.
        reach = highs[0] if piece.summand[1:] or rest is not ONE else add(highs[0], ONE)
        binders = _without(piece.binders, var)
        if not binders:
            scope.doubt(Rel("<=", lows[0], highs[0]), customary=True)
        return totals.total(
            scope, binders, (*others, Rel("<=", lows[0], reach)), mul(sub(above, below), rest)
        )
    return None


def _places(piece: Total) -> Iterator[tuple[tuple[int, str, int], Poly]]:
    """The index expressions of the summand, each with the rank of its place. Arrays rank before functions."""
    for atom, exponent in piece.summand:
        if exponent < 0 and isinstance(atom, Sym | Add) and not (isinstance(atom, Sym) and atom.indices):
            yield (2, "", 0), poly_of(atom)
        for part in filter(piece.involves, subterms(atom)):
            if isinstance(part, Sym | Call | Entry):
                name = sort_key(part.matrix)[:24] if isinstance(part, Entry) else part.name
                for position, index in enumerate(children(part)):
                    yield (isinstance(part, Call), name, position), poly_of(index)
            elif is_fn(part, "logabs", "abs"):
                yield (2, "", 0), poly_of(part.args[0])


def anchor(scope: Scope, piece: Total) -> tuple[Sym, int, Term] | None:
    """A dummy k, a sign and an origin such that k → origin ± k makes the first index that holds k plain."""
    loose, bare = indices(piece.binders), hypotheses.under(scope, piece.binders, ())
    places = [(rank, index) for rank, index in _places(piece) if piece.involves(term_of(index))]
    if any(is_fn(atom, "gamma") for atom, _ in piece.summand):  # its recurrence makes new denominators
        places = [(rank, index) for rank, index in places if rank[0] < 2]
    while loose:
        options = []
        for (rank, index), var in product(places, loose):
            alone = free_symbols(term_of(index)).intersection(loose) == {var}
            if alone and (solution := solved(index, var)):
                slope, origin = solution[0], term_of(solution[1])
                if free_symbols(origin) <= free_symbols(piece.body) and facts.is_integer(bare, solution[1]):
                    length, offset = len(solution[1].keys() - {()}), offset_of(solution[1])
                    options.append(((rank, length, -slope, -offset, sort_key(origin)), var, slope, origin))
        if not options:
            break
        _, var, slope, origin = min(options, key=lambda option: option[0])
        if (origin is not ZERO or slope < 0) and facts.is_defined(bare, origin):
            return var, slope, origin
        loose.remove(var)
    return None


@reduces_total(rank=1000)
@rewrite("reindex")
def _reindexed(scope: Scope, piece: Total) -> Poly | None:
    """The dummy k of a finite sum may become k + t or t - k."""
    if not piece.is_finite or (found := anchor(scope, piece)) is None:
        return None
    var, slope, origin = found
    change: dict[Sym, Term] = {var: add(origin, mul(num(slope), var))}
    guards = tuple(substitute(guard, change) for guard in piece.guards)
    return totals.total(scope, piece.binders, guards, substitute(piece.body, change))


def _usual_offset(scope: Scope, piece: Total, side: Poly) -> int | None:
    """The constant of this guard in normal form: 1 ≤ k, k ≤ n, j < k."""
    slopes = [side[((var, 1),)] for var in piece.vars if ((var, 1),) in side]
    outside = len(side) - len(slopes) - (() in side)
    if not slopes or any(abs(slope) != 1 for slope in slopes):
        return None
    if all(slope < 0 for slope in slopes):
        return -scope.style.trim if outside else None
    return -scope.style.first if len(slopes) == 1 and not outside else -1


@reduces_total(rank=1100)
@rewrite("peel or widen")
def _moved_boundary(scope: Scope, piece: Total) -> Poly | None:
    """The terms on a boundary may be peeled off. They may be let in and subtracted if they have a value."""
    for guard in piece.guards:
        side = brackets.side_of(guard)
        usual = _usual_offset(scope, piece, side) if isinstance(guard, Rel) and guard.op == ">=" else None
        if usual is None or not 0 < abs(distance := int(offset_of(side)) - usual) <= FARTHEST_BOUNDARY:
            continue
        rest = tuple(other for other in piece.guards if other is not guard)
        if distance > 0:
            inside, edge = brackets.compared(">", side), brackets.compared("=", side)
            return plus(piece.under(scope, *rest, inside), piece.under(scope, *rest, edge))
        wider, edge = (brackets.compared(op, shifted(side, 1)) for op in (">=", "="))
        if totals.has_value(scope, piece, (*rest, wider)):
            return minus(piece.under(scope, *rest, wider), piece.under(scope, *rest, edge))
    return None
