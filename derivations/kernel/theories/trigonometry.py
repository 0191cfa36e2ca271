"""Sines and cosines as polynomials in those of single angles."""

from fractions import Fraction

from derivations.kernel.core import arithmetic, facts, signs
from derivations.kernel.core.lifting import entrywise
from derivations.kernel.core.polynomials import (
    UNIT,
    Exponent,
    Monomial,
    Poly,
    content,
    exact,
    minus,
    plus,
    product_term,
    scaled,
    single,
    term_of,
    value_of,
    without,
)
from derivations.kernel.core.record import rewrite
from derivations.kernel.core.scope import Scope, lowers
from derivations.terms.build import HALF, MINUS_ONE, ONE, PI, ZERO, add, div, fn, mul, num, power, sub
from derivations.terms.nodes import Fn, Pow, Term
from derivations.terms.traverse import plainness

Angle = tuple[Poly, Poly]
"""A sine and a cosine."""

_LARGEST_MULTIPLE = 24
_SQUARED_SINES = {Fraction(1, n): Fraction(quarters, 4) for n, quarters in ((2, 4), (3, 3), (4, 2), (6, 1))}


def _added(scope: Scope, first: Angle, second: Angle) -> Angle:
    (a, b), (c, d), times = first, second, arithmetic.times
    return plus(times(scope, a, d), times(scope, b, c)), minus(times(scope, b, d), times(scope, a, c))


def _basic(monomial: Monomial, share: Exponent, whole: bool) -> tuple[Term, Term] | None:
    """The sine and cosine of `share` · `monomial`, where they have a closed form."""
    match monomial:
        case ((atom, 1),) if atom is PI and share in _SQUARED_SINES:
            square = _SQUARED_SINES[Fraction(share)]
            return power(num(square), HALF.value), power(num(1 - square), HALF.value)
        case ((Fn("asin", (x,)), 1),) if share == 1:
            return x, power(sub(ONE, power(x, 2)), HALF.value)
        case ((Fn("atan", (x,)), 1),) if share == 1:
            cosine = power(add(ONE, power(x, 2)), -HALF.value)
            return mul(x, cosine), cosine
    return (ZERO, Pow(MINUS_ONE, product_term(without(monomial, PI)))) if whole and share == 1 else None


def _multiple(scope: Scope, monomial: Monomial, factor: Exponent) -> Angle:
    of_pi = (PI, 1) in monomial and facts.is_integral(scope, without(monomial, PI))
    parts = factor.denominator
    if not of_pi and scope.style.angle_parts % parts == 0:
        parts = scope.style.angle_parts
    count, share = abs(int(factor * parts)), Fraction(1, parts)
    if of_pi and len(monomial) == 1:
        count %= 2 * parts
    if count > _LARGEST_MULTIPLE:
        count, share = 1, abs(Fraction(factor))
    if (known := _basic(monomial, share, of_pi)) is not None:
        unit = scope.normal(known[0]), scope.normal(known[1])
    else:
        angle = scope.tidy(mul(num(share), product_term(monomial)))
        unit = arithmetic.atom(scope, fn("sin", angle)), arithmetic.atom(scope, fn("cos", angle))
    result: Angle = ({}, UNIT)
    for _ in range(count):
        result = _added(scope, result, unit)
    return result if factor > 0 else (scaled(result[0], -1), result[1])


@lowers("sin", "cos")
@entrywise
@rewrite("angle sum")
def _circular(scope: Scope, term: Fn) -> Poly:
    """The addition formulas, with the exact values at multiples of π/4 and π/6, and at arcsin and arctan."""
    result: Angle = ({}, UNIT)
    for monomial, coefficient in scope.normal(term.args[0]).items():
        result = _added(scope, result, _multiple(scope, monomial, exact(coefficient)))
    return result[term.name == "cos"]


@rewrite("Pythagoras")
def pythagoras(scope: Scope, cosine: Fn, exponent: int) -> Poly:
    """cos² = 1 - sin²."""
    square = minus(UNIT, arithmetic.to_power(scope, arithmetic.atom(scope, fn("sin", *cosine.args)), 2))
    return arithmetic.times(scope, *[square] * (exponent // 2), *[single(cosine)] * (exponent % 2))


@lowers("tan", "acos")
@entrywise
def _derived(scope: Scope, term: Fn) -> Poly:
    (x,) = term.args
    return scope.normal(
        div(fn("sin", x), fn("cos", x)) if term.name == "tan" else sub(mul(HALF, PI), fn("asin", x))
    )


_SHARES_OF_PI: dict[tuple[str, Exponent | None], Fraction] = {
    ("atan", 1): Fraction(1, 4),
    ("asin", 1): Fraction(1, 2),
    ("asin", Fraction(1, 2)): Fraction(1, 6),
}


@lowers("asin", "atan", "erf")
@entrywise
@rewrite("odd function")
def _odd(scope: Scope, term: Fn) -> Poly:
    """f(-x) = -f(x) for arcsin, arctan and erf, and arctan(1/x) = π/2 - arctan x for x > 0."""
    inside = scope.normal(arithmetic.canonical(scope, scope.normal(term.args[0])))
    if not inside:
        return {}
    known = signs.sign(scope, inside)
    side = -1 if known == signs.NEGATIVE or (known != signs.POSITIVE and content(inside) < 0) else 1
    inside = scaled(inside, side)
    if (share := _SHARES_OF_PI.get((term.name, value_of(inside)))) is not None:
        return scope.normal(mul(num(side * share), PI))
    if term.name == "atan" and signs.has(scope, inside, signs.POSITIVE):
        reciprocal = arithmetic.canonical(scope, arithmetic.to_power(scope, inside, -1))
        if plainness(reciprocal) < plainness(term_of(inside)):
            return scope.normal(mul(num(side), sub(mul(HALF, PI), fn("atan", reciprocal))))
    return scaled(arithmetic.atom(scope, fn(term.name, arithmetic.canonical(scope, inside))), side)
