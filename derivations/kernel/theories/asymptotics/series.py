"""Series in falling orders of growth, with a bound on what is left out. Remainders never cancel."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cmp_to_key, partial, reduce
from math import factorial
from typing import NamedTuple

from flint import fmpq

from derivations.errors import UnsupportedError
from derivations.kernel.core import arithmetic, signs
from derivations.kernel.core.polynomials import (
    UNIT,
    Poly,
    constant,
    matrix_shape,
    plus,
    poly_of,
    scaled,
    shifted,
    term_of,
    value_of,
)
from derivations.kernel.core.scope import Scope
from derivations.kernel.theories.asymptotics import scales
from derivations.kernel.theories.asymptotics.scales import CONSTANT, Scale
from derivations.kernel.theories.powers import laws
from derivations.terms.build import mul

_MOST_FACTORS = 16


class TooShortError(UnsupportedError):
    """Longer series might tell."""


class NoValueError(UnsupportedError):
    """The term has no value near the limit."""


class Bound(NamedTuple):
    """O(scale), or o(scale) if it is `strict`."""

    scale: Scale
    strict: bool = False


class Series(NamedTuple):
    """Σ coefficient · scale + rest. A coefficient is a constant scalar or matrix, and may happen to be 0."""

    terms: tuple[tuple[Scale, Poly], ...] = ()
    rest: Bound | None = None

    @property
    def bound(self) -> Bound | None:
        """That of the whole. None if it is 0."""
        return Bound(self.terms[0][0]) if self.terms else self.rest


def single(coefficient: Poly, scale: Scale = CONSTANT) -> Series:
    return Series(((scale, coefficient),) if coefficient else ())


class Algebra:
    """The operations on series. Products keep `length` terms. What is not certain is `UnsupportedError`."""

    def __init__(self, scope: Scope, length: int) -> None:
        self.scope, self.length = scope, length
        self.compare = partial(scales.compare, scope)

    def is_within(self, inner: Bound | None, outer: Bound) -> bool:
        if inner is None:
            return True
        order = self.compare(inner.scale, outer.scale)
        return order < 0 or (order == 0 and inner.strict >= outer.strict)

    def joined(self, *bounds: Bound | None) -> Bound | None:
        greatest = None
        for bound in bounds:
            if bound and self.is_within(greatest, bound):
                greatest = bound
        return greatest

    def multiplied(self, first: Bound | None, second: Bound | None) -> Bound | None:
        if not first or not second:
            return None
        return Bound(scales.product(self.scope, first.scale, second.scale), first.strict or second.strict)

    def collected(self, terms: Iterable[tuple[Scale, Poly]], *rests: Bound | None) -> Series:
        rest, total = self.joined(*rests), dict[Scale, Poly]()
        for scale, coefficient in terms:
            if not rest or not self.is_within(Bound(scale), rest):
                total[scale] = plus(total[scale], coefficient) if scale in total else coefficient
        kept = [scale for scale, own in total.items() if not arithmetic.is_zero(self.scope, own)]
        kept.sort(key=cmp_to_key(self.compare), reverse=True)
        return Series(tuple((scale, total[scale]) for scale in kept), rest)

    def sum(self, *parts: Series) -> Series:
        return self.collected((term for part in parts for term in part.terms), *(part.rest for part in parts))

    def mapped(self, series: Series, linear: Callable[[Poly], Poly]) -> Series:
        return self.collected(((scale, linear(own)) for scale, own in series.terms), series.rest)

    def difference(self, left: Series, right: Series) -> Series:
        return self.sum(left, self.mapped(right, lambda own: scaled(own, -1)))

    def _times(self, first: Poly, second: Poly) -> Poly:
        if matrix_shape(first) and matrix_shape(second):
            return self.scope.normal(mul(term_of(first), term_of(second)))
        return arithmetic.times(self.scope, first, second)

    def product(self, left: Series, right: Series, rest: Bound | None = None) -> Series:
        self.scope.meter.spend(len(left.terms) * len(right.terms) // 2)
        rests = self.multiplied(left.rest, right.bound), self.multiplied(left.bound, right.rest)
        rest = self.joined(rest, *rests)
        pairs = ((scales.product(self.scope, m, n), a, b) for m, a in left.terms for n, b in right.terms)
        needed = (pair for pair in pairs if not rest or not self.is_within(Bound(pair[0]), rest))
        whole = self.collected(((scale, self._times(a, b)) for scale, a, b in needed), rest)
        if len(whole.terms) <= self.length:
            return whole
        return Series(whole.terms[: self.length], Bound(whole.terms[self.length][0]))

    def leading(self, series: Series) -> tuple[Scale, Poly]:
        """The first term, whose coefficient is a scalar that is not 0."""
        if not series.terms:
            raise (TooShortError if series.rest else UnsupportedError)("a series has no leading term")
        scale, own = series.terms[0]
        if matrix_shape(own) or not signs.has(self.scope, own, signs.NONZERO):
            raise UnsupportedError("a leading coefficient may be 0")
        return scale, own

    def sign(self, series: Series) -> int:
        return scales.strict_sign(self.scope, self.leading(series)[1])

    def is_small(self, bound: Bound | None) -> bool:
        return self.is_within(bound, Bound(CONSTANT, strict=True))

    def split(self, series: Series) -> tuple[Series, Poly, Series]:
        """The terms that go to ∞, the constant, and what goes to 0."""
        if not self.is_small(series.rest):
            raise TooShortError("a remainder does not go to 0")
        large = tuple(term for term in series.terms if self.compare(term[0], CONSTANT) > 0)
        small = tuple(term for term in series.terms[len(large) :] if term[0] is not CONSTANT)
        return Series(large), dict(series.terms).get(CONSTANT, {}), Series(small, series.rest)

    def bound_of_power(self, bound: Bound | None, exponent: Poly) -> Bound | None:
        return bound and Bound(scales.raised(self.scope, bound.scale, exponent), bound.strict)

    def composed(self, coefficient: Callable[[int], Poly], small: Series) -> Series:
        """A power series, at an argument that goes to 0."""
        count = self.length if small.terms else 1
        rest = self.bound_of_power(small.bound, constant(count))
        parts, power = [Series((), rest), single(coefficient(0))], single(UNIT)
        for order in range(1, count):
            power = self.product(power, small, rest)
            parts.append(self.mapped(power, partial(arithmetic.times, self.scope, coefficient(order))))
        return self.sum(*parts)

    def _factored(self, series: Series) -> tuple[Scale, Poly, Series]:
        """scale · coefficient · (1 + small)."""
        scale, own = self.leading(series)
        inverse = arithmetic.to_power(self.scope, own, -1), scales.raised(self.scope, scale, constant(-1))
        return scale, own, self.product(single(*inverse), Series(series.terms[1:], series.rest))

    def require_positive(self, series: Series) -> None:
        if self.sign(series) < 0:
            raise NoValueError("a root or a logarithm has a negative argument near the limit")

    def power(self, base: Series, exponent: Poly) -> Series:
        count = value_of(exponent)
        if isinstance(count, int) and 0 <= count <= _MOST_FACTORS:
            return reduce(self.product, [base] * count, single(UNIT))
        if not base.terms and isinstance(count, int | Fraction) and count > 0:
            return Series((), self.bound_of_power(base.rest, exponent))
        if isinstance(count, Fraction):
            self.require_positive(base)
        elif count is None and self.sign(base) < 0:  # it has values, of either sign, at integer exponents
            return Series((), self.bound_of_power(base.bound, exponent))
        scale, own, small = self._factored(base)
        binomials = [UNIT]
        for order in range(1, self.length if small.terms else 1):
            factor = scaled(shifted(exponent, 1 - order), fmpq(1, order))
            binomials.append(arithmetic.times(self.scope, binomials[-1], factor))
        first = laws.raised_to(self.scope, own, exponent), scales.raised(self.scope, scale, exponent)
        return self.product(single(*first), self.composed(binomials.__getitem__, small))

    def logarithm(self, series: Series) -> Series:
        self.require_positive(series)
        scale, own, small = self._factored(series)
        large = (single(poly_of(rate), scales.as_scale(basis)) for basis, rate in scale.rates)
        tail = self.composed(lambda k: constant(fmpq((-1) ** (k + 1), k) if k else 0), small)
        return self.sum(*large, single(laws.logarithm(self.scope, own)), tail)

    def exponential(self, series: Series) -> Series:
        is_rough = series.rest == Bound(CONSTANT)
        large, own, small = self.split(Series(series.terms) if is_rough else series)
        factors = (scales.exponential(*term) for term in large.terms)
        scale = reduce(partial(scales.product, self.scope), factors, CONSTANT)
        if is_rough:
            return Series((), Bound(scale))
        tail = self.composed(lambda k: constant(fmpq(1, factorial(k))), small)
        return self.product(single(laws.exponential(self.scope, own), scale), tail)
