"""A named law with numbers for its parameters."""

from collections.abc import Callable
from math import comb, prod
from typing import NamedTuple

from flint import arb

from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import times, transpose
from derivations.evaluate.numbers.scalars import (
    HALF,
    exp,
    integer,
    log,
    power,
    reciprocal,
    sign,
    whole,
    whole_power,
)
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.numbers.special import absolute, binomial, gamma


def _over(top: Value, bottom: Value) -> Value:
    return top * reciprocal(bottom)


def _log_gamma(x: Value) -> Value:
    return log(gamma(x))


def _log_beta(a: Value, b: Value) -> Value:
    return _log_gamma(a) + _log_gamma(b) - _log_gamma(a + b)


def _times_log(factor: Value, x: Value) -> Value:
    return 0 if whole(factor) == 0 else factor * log(x)


def _normal(x: Value, mean: Value, variance: Value) -> Value:
    gap, count = x - mean, matrices.extent(variance)[0]
    square = times(transpose(gap), times(matrices.inverse(variance), gap))
    return -(square + log(matrices.determinant(variance)) + count * log(2 * arb.pi())) * HALF


def _located(standard: Callable[[Value], Value]) -> Callable[..., Value]:
    return lambda x, centre, width: standard(_over(x - centre, width)) - log(width)


_LOG_DENSITIES: dict[str, Callable[..., Value]] = {
    "normal": _normal,
    "log-normal": lambda x, m, v: _normal(log(x), m, v) - log(x),
    "gamma": lambda x, a, b: a * log(b) + _times_log(a - 1, x) - b * x - _log_gamma(a),
    "inverse gamma": lambda x, a, b: a * log(b) - (a + 1) * log(x) - _over(b, x) - _log_gamma(a),
    "stretched beta": lambda x, a, b, low, high: (
        _times_log(a - 1, x - low)
        + _times_log(b - 1, high - x)
        - (a + b - 1) * log(high - low)
        - _log_beta(a, b)
    ),
    "Student": lambda x, n: -(log(n) + (n + 1) * log(1 + _over(x * x, n))) * HALF - _log_beta(HALF, n * HALF),
    "Fisher": lambda x, m, n: (
        (m * log(m * x) + n * log(n) - (m + n) * log(m * x + n)) * HALF
        - log(x)
        - _log_beta(m * HALF, n * HALF)
    ),
    "Cauchy": _located(lambda z: -log(arb.pi()) - log(1 + z * z)),
    "Laplace": _located(lambda z: -absolute(z) - log(2)),
    "logistic": _located(lambda z: -absolute(z) - 2 * log(1 + exp(-absolute(z)))),
    "Gumbel": _located(lambda z: -z - exp(-z)),
    "Pareto": lambda x, m, a: log(a) + a * log(m) - (a + 1) * log(x),
    "Weibull": lambda x, c, k: log(k) - k * log(c) + _times_log(k - 1, x) - power(_over(x, c), k),
}
_MASSES: dict[str, Callable[..., Value]] = {
    "binomial": lambda k, n, p: binomial(n, k) * power(p, k) * power(1 - p, n - k),
    "Poisson": lambda k, mean: _over(power(mean, k) * exp(-mean), gamma(k + 1)),
    "shifted negative binomial": lambda k, r, p, start: (
        (1 if whole(r) == 1 else _over(gamma(k - start + r), gamma(r) * gamma(k - start + 1)))
        * power(p, r)
        * power(1 - p, k - start)
    ),
    "hypergeometric": lambda k, size, m, n: _over(
        binomial(n, k) * binomial(size - n, m - k), binomial(size, m)
    ),
    "discrete uniform": lambda k, a, b: reciprocal(b - a + 1),
}


def _converging(margin: Value) -> Value:
    if sign(margin) <= 0:
        raise UndefinedError
    return margin


def _from_cumulants(count: int, cumulants: list[Value]) -> Value:
    moments: list[Value] = [1]
    for n in range(count):
        moments.append(
            sum(comb(n, k) * cumulants[k] * moments[n - k] for k in range(min(n + 1, len(cumulants))))
        )
    return moments[count]


def _gamma_moment(k: int, t: Value, a: Value, b: Value) -> Value:
    rate = _converging(b - t)
    return power(_over(b, rate), a) * prod(_over(a + j, rate) for j in range(k))


def _beta_moment(k: int, a: Value, b: Value, low: Value, high: Value) -> Value:
    """X is a mixture of the two ends, with the weights B and 1 - B."""
    weights = (prod(a + i for i in range(j)) * prod(b + i for i in range(k - j)) for j in range(k + 1))
    parts = (comb(k, j) * w * whole_power(high, j) * whole_power(low, k - j) for j, w in enumerate(weights))
    return _over(sum(parts), prod(a + b + i for i in range(k)))


def _waiting_moment(k: int, t: Value, r: Value, p: Value, start: Value) -> Value:
    """The factor exp(t X) changes the chance. The cumulants are polynomials in the odds."""
    chance = _converging(1 - (1 - p) * exp(t))
    odds, coefficients, cumulants = reciprocal(chance) - 1, [0, 1], []
    for _ in range(k):
        cumulants.append(r * sum(c * whole_power(odds, j) for j, c in enumerate(coefficients)))
        coefficients = [
            j * c + (j - 1) * before
            for j, (c, before) in enumerate(zip([*coefficients, 0], [0, *coefficients], strict=True))
        ]
    cumulants[:1] = [first + start for first in cumulants[:1]]
    return exp(t * start) * power(_over(p, chance), r) * _from_cumulants(k, cumulants)


def _student_moment(k: int, n: Value) -> Value:
    _converging(n - k)
    return 0 if k % 2 else prod(_over(n * (2 * j - 1), n - 2 * j) for j in range(1, k // 2 + 1))


def _laplace_moment(k: int, centre: Value, width: Value) -> Value:
    return sum(
        prod(range(k - j + 1, k + 1)) * whole_power(width, j) * whole_power(centre, k - j)
        for j in range(0, k + 1, 2)
    )


_TILTED: dict[str, Callable[..., Value]] = {
    "normal": lambda k, t, m, v: exp(t * (m + v * t * HALF)) * _from_cumulants(k, [m + v * t, v]),
    "gamma": _gamma_moment,
    "Poisson": lambda k, t, mean: exp(mean * (exp(t) - 1)) * _from_cumulants(k, [mean * exp(t)] * k),
    "shifted negative binomial": _waiting_moment,
}
_PLAIN: dict[str, Callable[..., Value]] = {
    "log-normal": lambda k, m, v: exp(k * (m + k * v * HALF)),
    "inverse gamma": lambda k, a, b: prod(_over(b, _converging(a - j)) for j in range(1, k + 1)),
    "stretched beta": _beta_moment,
    "Student": _student_moment,
    "Fisher": lambda k, m, n: prod(_over(n * (m + 2 * j), m * _converging(n - 2 * j - 2)) for j in range(k)),
    "Cauchy": lambda k, *_: _converging(0),
    "Laplace": _laplace_moment,
    "Pareto": lambda k, m, a: _over(a * whole_power(m, k), _converging(a - k)),
    "Weibull": lambda k, c, shape: whole_power(c, k) * gamma(1 + _over(k, shape)),
}


class Concrete(NamedTuple):
    """`low` and `high` are the ends of the support, and floats if they are infinite."""

    name: str
    parameters: tuple[Value, ...]
    low: Value
    high: Value

    @property
    def is_discrete(self) -> bool:
        return self.name in _MASSES

    @property
    def is_finite(self) -> bool:
        return self.is_discrete and type(self.high) is not float

    def log_density(self, x: Value) -> Value:
        if self.name == "matrix normal":
            raise GiveUpError("a matrix normal density is not evaluated")
        return log(self.density(x)) if self.is_discrete else _LOG_DENSITIES[self.name](x, *self.parameters)

    def density(self, x: Value) -> Value:
        return _MASSES[self.name](x, *self.parameters) if self.is_discrete else exp(self.log_density(x))

    def values(self) -> range:
        return range(integer(self.low), integer(self.high) + 1)

    def moment(self, count: int, tilt: Value = 0) -> Value:
        """E[X^count exp(tilt X)], or None if it takes a quadrature."""
        if self.is_finite:
            return sum(self.density(k) * k**count * exp(tilt * k) for k in self.values())
        if self.name in _TILTED:
            return _TILTED[self.name](count, tilt, *self.parameters)
        return (
            _PLAIN[self.name](count, *self.parameters) if self.name in _PLAIN and whole(tilt) == 0 else None
        )
