"""Arithmetic on the real and imaginary parts of scalars and matrices."""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from typing import NamedTuple

from derivations.terms.build import (
    HALF,
    MINUS_ONE,
    ONE,
    PI,
    TRUE,
    ZERO,
    add,
    all_of,
    div,
    factors_of,
    fn,
    is_fn,
    mul,
    neg,
    power,
    sub,
    times,
)
from derivations.terms.fields.complex_numbers import UNIT
from derivations.terms.nodes import Blocks, Cases, Pow, Rel, Term
from derivations.terms.shapes import shape_of

QUARTER_TURN = mul(HALF, PI)


class Pair(NamedTuple):
    """`re` + i `im`, for real terms. A part that is `ZERO` fits every shape."""

    re: Term
    im: Term = ZERO

    def each(self, linear: Callable[[Term], Term]) -> "Pair":
        """The image under a map that is linear over the reals."""
        return Pair(*(ZERO if part is ZERO else linear(part) for part in self))

    @property
    def conjugate(self) -> "Pair":
        return Pair(self.re, negated(self.im))

    @property
    def joined(self) -> Term:
        return add(self.re, times(UNIT, self.im))


class Polar(NamedTuple):
    """`radius` (cos `angle` + i sin `angle`). The radius may be negative, and the angle any of its values."""

    radius: Term
    angle: Term

    @property
    def pair(self) -> Pair:
        if self.angle is ZERO:
            return Pair(self.radius)
        return Pair(times(self.radius, fn("cos", self.angle)), times(self.radius, fn("sin", self.angle)))

    def raised(self, exponent: Term) -> "Polar":
        """For an integer exponent, or else for the modulus and the principal angle."""
        return Polar(ONE if self.radius is ONE else Pow(self.radius, exponent), times(exponent, self.angle))


def negated(term: Term) -> Term:
    return ZERO if term is ZERO else neg(term)


def total(*pairs: Pair) -> Pair:
    return Pair(add(*(pair.re for pair in pairs)), add(*(pair.im for pair in pairs)))


def bilinear(form: Callable[[Term, Term], Term], first: Pair, second: Pair) -> Pair:
    def of(a: Term, b: Term) -> Term:
        return ZERO if ZERO in (a, b) else form(a, b)

    (a, b), (c, d) = first, second
    return Pair(add(of(a, c), negated(of(b, d))), add(of(a, d), of(b, c)))


def shaped(pair: Pair) -> Term:
    """A part that tells the shape."""
    return pair.im if pair.re is ZERO else pair.re


def product(*pairs: Pair) -> Pair:
    """Of scalars, or of matrices each of which fits the next."""
    return reduce(lambda first, second: bilinear(mul, first, second), pairs, Pair(ONE))


def squared_size(pair: Pair) -> Term:
    """The square of the modulus, or of the norm."""
    parts = [part for part in pair if part is not ZERO]
    return add(*(power(fn("norm", part) if shape_of(part) else part, 2) for part in parts))


def size(pair: Pair) -> Term:
    """The modulus or the norm, as the length of the two parts together."""
    if ZERO in pair:
        return fn("norm" if shape_of(shaped(pair)) else "abs", shaped(pair))
    return fn("norm", Blocks(((pair.re,), (pair.im,))))


def reciprocal(pair: Pair) -> Pair:
    if pair.im is ZERO:
        return Pair(power(pair.re, -1))
    if pair.re is ZERO:
        return Pair(ZERO, neg(power(pair.im, -1)))
    return pair.conjugate.each(lambda part: div(part, squared_size(pair)))


def related(op: str, left: Pair, right: Pair) -> Term:
    """An order between complex numbers says that they differ by a real one."""
    (a, b), (c, d) = left, right
    if b is d is ZERO:
        return Rel(op, a, c)
    if op != "!=":
        return all_of(TRUE if a is c is ZERO and op == "=" else Rel(op, a, c), Rel("=", b, d))
    gap = total(left, right.each(neg))
    return Rel("!=", gap.im, ZERO) if gap.re is ZERO else Rel(">", squared_size(gap), ZERO)


def principal_angle(pair: Pair) -> Term:
    """The argument in (-π, π], and 0 at the origin."""
    x, y = pair
    steep = neg(fn("atan", div(x, y)))
    off_axis = (add(QUARTER_TURN, steep), Rel(">", y, ZERO)), (sub(steep, QUARTER_TURN), Rel("<", y, ZERO))
    right = () if x is ZERO else ((fn("atan", div(y, x)), Rel(">", x, ZERO)),)
    return Cases((*right, *(() if y is ZERO else off_axis), (PI, Rel("<", x, ZERO)), (ZERO, TRUE)))


def on_circle(pair: Pair) -> Polar | None:
    """The polar form of what is written as r cos θ ± i r sin θ."""
    real, imaginary = factors_of(pair.re), factors_of(pair.im)
    for cosine in (factor for factor in real if is_fn(factor, "cos")):
        rest = [*real]
        rest.remove(cosine)
        for signs, angle in ([], cosine.args[0]), ([MINUS_ONE], neg(cosine.args[0])):
            wanted = [*signs, *rest, fn("sin", *cosine.args)]
            if Counter(wanted) == Counter(imaginary):
                return Polar(mul(*rest), angle)
    return None
