"""The table of sums and series. An entry applies only where its conditions show convergence."""

from math import factorial

from flint import fmpz

from derivations.kernel.core import brackets, facts
from derivations.kernel.core.polynomials import Poly, minus, offset_of, poly_of, term_of, without
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.sums import ranges
from derivations.kernel.theories.sums.steps import reduces_total
from derivations.kernel.theories.sums.summands import Summand, given, natural, summand_of
from derivations.kernel.theories.sums.totals import Total
from derivations.terms.build import (
    INFINITY,
    MINUS_ONE,
    ONE,
    TRUE,
    ZERO,
    add,
    div,
    fn,
    is_fn,
    mul,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Add, Big, Fn, Pow, Range, Rel, Sym, Term
from derivations.terms.traverse import free_symbols


@reduces_total(rank=800)
def _evaluated(scope: Scope, piece: Total) -> Poly | None:
    """A single sum over a range is looked up in the table."""
    if not scope.style.closed_forms or len(piece.binders) != 1 or not ranges.indices(piece.binders):
        return None
    found = ranges.bounds(piece.guards, piece.vars[0])
    if found is None or len(found[0]) != 1 or len(found[1]) > 1 or found[2]:
        return None
    low, high, f = found[0][0], (*found[1], INFINITY)[0], summand_of(scope, piece, piece.vars[0])
    values = (step(scope, piece, f, low, high) for step in (_geometric, _binomial, _vandermonde))
    return next((value for value in values if value is not None), None)


def _is_exponential(f: Summand) -> bool:
    return f.signed and not f.logs and f.tail is ZERO and f.square is ZERO


def _by_falling_powers(polynomial: Term, k: Sym, scope: Scope) -> list[tuple[int, Term]]:
    """The coefficients of a polynomial in the falling powers of k."""
    found = []
    for monomial, coefficient in scope.normal(polynomial).items():
        degree, rest = int(dict(monomial).get(k, 0)), term_of({without(monomial, k): coefficient})
        found += [(j, mul(num(int(fmpz.stirling_s2(degree, j))), rest)) for j in range(degree + 1)]
    return found


@rewrite("geometric series")
def _geometric(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Poly | None:
    """Σ z^k from a to b is (z^(b+1) - z^a) / (z - 1) if z ≠ 1. Σ k^p z^k to ∞ follows by differentiation if
    |z| < 1.
    """
    p, z, k = natural(f.power), mul(f.ratio, fn("exp", f.linear)), piece.vars[0]
    if f.others or p is None or not _is_exponential(f) or not facts.is_defined(scope, Pow(z, low)):
        return None
    if high is not INFINITY:
        if p or not facts.holds(scope, Rel("!=", z, ONE)):
            scope.doubt(Rel("=", z, ONE) if not p else TRUE)
            return None
        value = div(sub(Pow(z, add(high, ONE)), Pow(z, low)), sub(z, ONE))
        return scope.normal(brackets.switched((Rel("<=", low, high),), value))
    if not given(scope, Rel("<", z, ONE), Rel(">", z, MINUS_ONE)):
        return None
    parts = _by_falling_powers(power(add(k, low), p), k, scope)
    return scope.normal(
        mul(
            Pow(z, low),
            add(*(mul(c, num(factorial(j)), power(z, j), power(sub(ONE, z), -j - 1)) for j, c in parts)),
        )
    )


def _factorials(scope: Scope, f: Summand, k: Sym) -> tuple[list[Term], list[Term], int] | None:
    """For a summand with denominators (k - a)! and (b - k)!: those a, those b, and a sign."""
    points: dict[int, list[Term]] = {1: [], -1: []}
    linear, sign = [], 1
    for atom, exponent in f.others:
        is_gamma = is_fn(atom, "gamma")
        found = ranges.solved(minus(poly_of(atom.args[0]), poly_of(ONE)) if is_gamma else poly_of(atom), k)  # type: ignore[attr-defined]
        if exponent >= 0 or found is None or not (is_gamma or isinstance(atom, Add)):
            return None
        if is_gamma:
            points[found[0]] += [term_of(found[1])] * int(-exponent)
        else:
            linear += [(found[0], term_of(found[1]))] * int(-exponent)
    for slope, root in sorted(linear, key=lambda pair: offset_of(poly_of(pair[1])) ** 2):
        for side in (1, -1):  # (k - a + 1) (k - a)! = (k - a + 1)!
            if (neighbour := scope.tidy(add(root, num(side)))) in points[side]:
                points[side][points[side].index(neighbour)] = root
                sign *= slope * side
                break
        else:
            return None
    return points[1], points[-1], sign


def _less_the_missing(
    scope: Scope, piece: Total, body: Term, whole: Term, ends: tuple[Term, Term, Term, Term]
) -> Poly | None:
    """The sum from `low` to `high`, given the `whole` sum from `first` to `last`."""
    k, (first, low, high, last) = piece.vars[0], ends
    gaps = [sub(low, first)] + ([] if last is INFINITY else [sub(last, high)])
    if (high is INFINITY) != (last is INFINITY) or any(natural(scope.tidy(gap)) is None for gap in gaps):
        return None
    if last is not INFINITY and not facts.holds(scope, Rel("<=", low, add(high, ONE))):
        scope.doubt(Rel("<=", low, high))
        return None
    missing = [Big("sum", k, Range(first, sub(low, ONE)), TRUE, body)]
    missing += [] if last is INFINITY else [Big("sum", k, Range(add(high, ONE), last), TRUE, body)]
    return scope.normal(sub(whole, add(*missing))) if facts.is_defined(scope, add(whole, *missing)) else None


def _over_factorials(*arguments: Term) -> Term:
    return power(mul(*(fn("factorial", argument) for argument in arguments)), -1)


@rewrite("binomial and exponential series")
def _binomial(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Poly | None:
    """Σ z^k / (k! (n - k)!) = (1 + z)ⁿ / n! and Σ z^k / k! = exp z, also shifted and with a power of k."""
    p, z, k = natural(f.power), mul(f.ratio, fn("exp", f.linear)), piece.vars[0]
    found = _factorials(scope, f, k)
    if p is None or not _is_exponential(f) or found is None or len(found[0]) != 1 or len(found[1]) > 1:
        return None
    (first,), tops, sign = found
    if not facts.is_integer(scope, poly_of(first)) or not all(
        facts.is_integer(scope, poly_of(top)) for top in tops
    ):
        return None

    def moment(j: int) -> Term:
        if not tops:
            return mul(power(z, j), fn("exp", z))
        n = sub(tops[0], first)
        value = mul(power(z, j), Pow(add(ONE, z), sub(n, num(j))), _over_factorials(sub(n, num(j))))
        return brackets.switched((Rel(">=", n, num(j)),), value)

    whole = mul(
        num(sign),
        Pow(z, first),
        add(*(mul(c, moment(j)) for j, c in _by_falling_powers(power(add(k, first), p), k, scope))),
    )
    body = mul(
        num(sign), power(k, p), Pow(z, k), _over_factorials(sub(k, first), *(sub(top, k) for top in tops))
    )
    return _less_the_missing(scope, piece, body, whole, (first, low, high, (*tops, INFINITY)[0]))


@rewrite("Vandermonde's identity")
def _vandermonde(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Poly | None:
    """Σ C(a, k) C(b, r - k) from 0 to r is C(a + b, r), for the coefficients or for their factorials."""
    k = piece.vars[0]
    if not _is_exponential(f) or (f.power, f.linear, f.ratio) != (ZERO, ZERO, ONE):
        return None
    match f.others:
        case [(Fn("binom", (a, i)), 1), (Fn("binom", (b, j)), 1)] if low is ZERO and high is not INFINITY:
            if k in (i, j) and scope.tidy(add(i, j)) is high and k not in free_symbols(add(a, b)):
                return scope.normal(fn("binom", add(a, b), high))
    found = _factorials(scope, f, k)
    if found is None or len(found[0]) != 2 or len(found[1]) != 2:
        return None
    bottoms, tops, sign = found
    if not all(facts.is_integer(scope, poly_of(end)) for end in bottoms + tops):
        return None
    for first, last in ((a, b) for a in bottoms for b in tops):
        inside = (
            [Rel("<=", a, first) for a in bottoms]
            + [Rel("<=", last, b) for b in tops]
            + [Rel("<=", first, last)]
        )
        if all(facts.holds(scope, part) for part in inside):
            spans = _over_factorials(*(sub(b, a) for a in bottoms for b in tops))
            whole = mul(num(sign), fn("factorial", sub(add(*tops), add(*bottoms))), spans)
            body = mul(num(sign), _over_factorials(*(sub(k, a) for a in bottoms), *(sub(b, k) for b in tops)))
            return _less_the_missing(scope, piece, body, whole, (first, low, high, last))
    return None
