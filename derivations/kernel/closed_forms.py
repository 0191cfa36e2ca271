"""The table of sums and integrals. An entry applies only where its conditions show convergence."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import comb, factorial
from typing import TYPE_CHECKING

from flint import fmpz

from derivations.kernel import brackets, facts, ranges, sums
from derivations.kernel.domains import is_unbounded
from derivations.kernel.polynomials import (
    Exponent,
    Poly,
    atoms_of,
    minus,
    offset_of,
    poly_of,
    product_term,
    term_of,
    value_of,
    without,
)
from derivations.kernel.record import rewrite
from derivations.kernel.scope import Scope
from derivations.terms.build import (
    HALF,
    INFINITY,
    MINUS_INFINITY,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    TWO,
    ZERO,
    add,
    div,
    fn,
    mul,
    neg,
    num,
    power,
    sub,
)
from derivations.terms.nodes import Add, Big, Fn, Interval, Pow, Range, Rel, Sym, Term
from derivations.terms.traverse import free_symbols, substitute, subterms

if TYPE_CHECKING:
    from derivations.kernel.sums import Total

_HIGHEST_MOMENT = 12


@dataclass
class Summand:
    """A summand as sign · x^power · (1 - x)^tail · log(x)^logs · exp(linear x + square x²) · ratio^x · others."""

    power: Term = ZERO
    tail: Term = ZERO
    linear: Term = ZERO
    square: Term = ZERO
    ratio: Term = ONE
    sign: int = 1
    logs: Exponent = 0
    signed: bool = False  # whether x itself may be negative without harm
    others: list[tuple[Term, Exponent]] = field(default_factory=list)


def _kernel(scope: Scope, piece: Total, x: Sym) -> Summand:
    found, before_one = Summand(signed=True), scope.tidy(sub(x, ONE))
    slots = {((x, 1),): "linear", ((x, 2),): "square", ((fn("logabs", x), 1),): "power"}
    if in_unit_interval := piece.binders[0][1] is Interval(ZERO, ONE):
        slots[((fn("logabs", before_one), 1),)] = "tail"

    def grow(slot: str, amount: Term) -> None:
        setattr(found, slot, scope.tidy(add(getattr(found, slot), amount)))

    for atom, exponent in piece.summand:
        inner = next(
            iter(poly_of(atom.args[0] if isinstance(atom, Fn) else getattr(atom, "exponent", ONE))), ()
        )
        varying = tuple(factor for factor in inner if x in free_symbols(factor[0]))
        factor = mul(num(exponent), product_term(without(inner, *dict(varying))))
        if atom is x or atom is fn("abs", x):
            grow("power", num(exponent))
            found.signed &= atom is x
        elif in_unit_interval and atom in (before_one, fn("abs", before_one)):
            grow("tail", num(exponent))
            found.sign *= -1 if atom is before_one and exponent % 2 else 1
        elif atom is fn("logabs", x):
            found.logs = exponent
        elif isinstance(atom, Fn) and atom.name == "exp" and varying in slots:
            grow(slots[varying], factor)
            found.signed &= slots[varying] != "power"
        elif isinstance(atom, Pow) and atom.exponent is x and x not in free_symbols(atom.base):
            found.ratio = mul(found.ratio, Pow(atom.base, factor))
        else:
            found.others.append((atom, exponent))
    return found


def _given(scope: Scope, *conditions: Term) -> bool:
    missing = [condition for condition in conditions if not facts.holds(scope, condition)]
    for condition in missing:
        scope.doubt(condition, customary=True)
    return not missing


def _positive(term: Term) -> Term:
    return Rel(">", term, ZERO)


def _natural(term: Term) -> int | None:
    value = value_of(poly_of(term))
    return value if isinstance(value, int) and 0 <= value <= _HIGHEST_MOMENT else None


def evaluated(scope: Scope, piece: Total) -> Poly | None:
    if not scope.style.closed_forms or len(piece.binders) != 1 or piece.binders[0][0].shape:
        return None
    ((var, domain),) = piece.binders
    if isinstance(domain, Interval):
        steps = (
            (_gaussian, _gamma_integral, _beta_integral, _antiderivative, _moved) if not piece.guards else ()
        )
        kernel = _kernel(scope, piece, var)
        values = (step(scope, piece, kernel, domain.low, domain.high) for step in steps)
        return next((scope.normal(value) for value in values if value is not None), None)
    found = ranges.bounds(piece.guards, var) if ranges.indices(piece.binders) else None
    if found is None or len(found[0]) != 1 or len(found[1]) > 1 or found[2]:
        return None
    low, high, kernel = found[0][0], (*found[1], INFINITY)[0], _kernel(scope, piece, var)
    return next(
        (
            poly
            for step in (_geometric, _binomial, _vandermonde)
            if (poly := step(scope, piece, kernel, low, high)) is not None
        ),
        None,
    )


@rewrite("Gaussian integral")
def _gaussian(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ xⁿ exp(-a x² + b x) dx over the real line, if a > 0, is √(π/a) exp(b²/4a) times the normal moment."""
    n, a = _natural(f.power), neg(f.square)
    if (low, high) != (MINUS_INFINITY, INFINITY) or n is None or not f.signed or f.square is ZERO:
        return None
    if f.others or f.logs or f.tail is not ZERO or f.ratio is not ONE or not _given(scope, _positive(a)):
        return None
    mean, variance = div(f.linear, mul(TWO, a)), div(HALF, a)
    counts = [comb(n, 2 * k) * factorial(2 * k) // (2**k * factorial(k)) for k in range(n // 2 + 1)]
    moment = add(*(mul(num(c), power(mean, n - 2 * k), power(variance, k)) for k, c in enumerate(counts)))
    return mul(power(div(PI, a), HALF.value), fn("exp", mul(HALF, f.linear, mean)), moment)


@rewrite("gamma integral")
def _gamma_integral(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ x^(s-1) exp(-b x^d) dx from 0 to ∞, for d = 1 or 2 and s, b > 0, is Γ(s/d) / (d b^(s/d)); also with log x."""
    if (low, high) != (ZERO, INFINITY) or (f.linear is ZERO) == (f.square is ZERO):
        return None
    if f.others or f.logs not in (0, 1) or f.tail is not ZERO or f.ratio is not ONE:
        return None
    share, rate = (ONE, neg(f.linear)) if f.square is ZERO else (HALF, neg(f.square))
    s = mul(share, add(f.power, ONE))
    if not _given(scope, _positive(s), _positive(rate)):
        return None
    mean_log = mul(share, sub(fn("digamma", s), fn("log", rate))) if f.logs else ONE
    return mul(share, fn("gamma", s), Pow(rate, neg(s)), mean_log)


@rewrite("beta integral")
def _beta_integral(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """∫ x^(a-1) (1-x)^(b-1) dx from 0 to 1, for a, b > 0, is B(a, b); also with log x, and with its powers if b = 1."""
    if (low, high) != (ZERO, ONE) or f.others or (f.linear, f.square, f.ratio) != (ZERO, ZERO, ONE):
        return None
    a, b = add(f.power, ONE), add(f.tail, ONE)
    if not 0 <= f.logs <= (_HIGHEST_MOMENT if f.tail is ZERO else 1) or not _given(
        scope, _positive(a), _positive(b)
    ):
        return None
    if f.tail is ZERO:
        return mul(num(f.sign * (-1) ** int(f.logs) * factorial(int(f.logs))), power(a, -f.logs - 1))
    mean_log = sub(fn("digamma", a), fn("digamma", add(a, b))) if f.logs else ONE
    return mul(num(f.sign), fn("beta", a, b), mean_log)


@rewrite("antiderivative")
def _antiderivative(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """Between finite bounds: xⁿ, xⁿ exp(b x) if b ≠ 0, and any other power of x if both bounds are positive."""
    if is_unbounded(low, high) or f.others or f.logs or (f.tail, f.square, f.ratio) != (ZERO, ZERO, ONE):
        return None
    x, n, b = piece.vars[0], _natural(f.power) if f.signed else None, f.linear
    if n is not None and b is ZERO:
        primitive = div(power(x, n + 1), num(n + 1))
    elif n is not None and _given(scope, Rel("!=", b, ZERO)):
        terms = (
            mul(num((-1) ** k * factorial(n) // factorial(n - k)), power(x, n - k), power(b, -k - 1))
            for k in range(n + 1)
        )
        primitive = mul(fn("exp", mul(b, x)), add(*terms))
    elif b is not ZERO:
        return None
    elif low is ZERO and _given(scope, _positive(high), _positive(add(f.power, ONE))):
        return div(Pow(high, add(f.power, ONE)), add(f.power, ONE))
    elif low is ZERO or not _given(scope, _positive(low), _positive(high)):
        return None
    elif f.power is MINUS_ONE:
        primitive = fn("log", x)
    elif _given(scope, Rel("!=", f.power, MINUS_ONE)):
        primitive = div(Pow(x, add(f.power, ONE)), add(f.power, ONE))
    else:
        return None
    return sub(substitute(primitive, {x: high}), substitute(primitive, {x: low}))


@rewrite("half-lines")
def _moved(scope: Scope, piece: Total, f: Summand, low: Term, high: Term) -> Term | None:
    """An infinite path is cut at a corner and moved to start at 0, if the table then gives every part."""
    x = piece.vars[0]

    def onwards(start: Term, direction: Term) -> Term:
        return Big(
            "integral",
            x,
            Interval(ZERO, INFINITY),
            TRUE,
            substitute(piece.body, {x: add(start, mul(direction, x))}),
        )

    if low is MINUS_INFINITY and high is INFINITY:
        insides = [
            poly_of(part.args[0])
            for part in subterms(piece.body)
            if isinstance(part, Fn) and part.name == "abs"
        ]
        corners = [term_of(found[1]) for inside in insides if (found := ranges.solved(inside, x))]
        if not corners or not facts.is_defined(scope, corners[0]):
            return None
        halves = [onwards(corners[0], ONE), onwards(corners[0], MINUS_ONE)]
    elif low is MINUS_INFINITY:
        halves = [onwards(high, MINUS_ONE)]
    elif high is INFINITY and low is not ZERO:
        if not f.others and not f.logs and (f.tail, f.square, f.linear, f.ratio) == (ZERO, ZERO, ZERO, ONE):
            s = add(f.power, ONE)
            return neg(div(Pow(low, s), s)) if _given(scope, _positive(low), _positive(neg(s))) else None
        halves = [onwards(low, ONE)]
    else:
        return None
    evaluated = not any(sums.is_total(atom) for half in halves for atom in atoms_of(scope.normal(half)))
    return add(*halves) if evaluated else None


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
    """Σ z^k from a to b is (z^(b+1) - z^a) / (z - 1) if z ≠ 1. Σ k^p z^k to ∞ follows by differentiation if |z| < 1."""
    p, z, k = _natural(f.power), mul(f.ratio, fn("exp", f.linear)), piece.vars[0]
    if f.others or p is None or not _is_exponential(f) or not facts.is_defined(scope, Pow(z, low)):
        return None
    if high is not INFINITY:
        if p or not facts.holds(scope, Rel("!=", z, ONE)):
            scope.doubt(Rel("=", z, ONE) if not p else TRUE)
            return None
        value = div(sub(Pow(z, add(high, ONE)), Pow(z, low)), sub(z, ONE))
        return scope.normal(brackets.switched((Rel("<=", low, high),), value))
    if not _given(scope, Rel("<", z, ONE), Rel(">", z, MINUS_ONE)):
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
        is_gamma = isinstance(atom, Fn) and atom.name == "gamma"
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
    if (high is INFINITY) != (last is INFINITY) or any(_natural(scope.tidy(gap)) is None for gap in gaps):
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
    p, z, k = _natural(f.power), mul(f.ratio, fn("exp", f.linear)), piece.vars[0]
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
