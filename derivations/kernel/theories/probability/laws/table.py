"""What is known of each law of `terms.fields.laws`. A formula takes the law's parameters last."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from math import comb, prod
from typing import NamedTuple

from derivations.terms.algebra import Expr, Operand, as_term, call
from derivations.terms.build import HALF, ONE, PI, ZERO
from derivations.terms.fields.laws import Law
from derivations.terms.nodes import Term
from derivations.terms.shapes import shape_of, sides

exp, log, gamma, digamma, beta, binom = (
    partial(call, name) for name in ("exp", "log", "gamma", "digamma", "beta", "binom")
)
pi = Expr(PI)


class Provided(NamedTuple):
    """A value that is right if the conditions hold."""

    value: Term
    conditions: tuple[Term, ...]


def _if(value: Operand, *conditions: Term) -> Provided:
    return Provided(as_term(value), conditions)


def _unknown(*_: object) -> None:
    return None


class Family(NamedTuple):
    """Each formula but the density may give None.

    - `density(x)`, and `below(x)`, which is P(X ≤ x), hold for x in the support.
    - `power(s, t)` is E[X^s exp(t X)] for a positive X, and `generating(t)` is E[exp(t X)].
    - `standard(k)` is E[Z^k] for a natural k, where X = m + c Z and `frame()` gives m and c.
    - `characteristic(t)` gives r and φ such that E[exp(i t X)] = r exp(i φ).
    - `logs()` gives E[log X], and perhaps E[log(1 - X)].
    - `falling(j, z)` is E[Y (Y - 1) … (Y - j + 1) z^Y], where Y is X less the least value of its support.
    - `scaled(c)` gives the parameters of c X for c > 0, `shifted(b)` those of X + b, `mirrored()` of -X.
    - Independent variables add up if they differ only in the parameters at the places `additive`.
    """

    density: Callable[..., Expr]
    below: Callable[..., Expr | None] = _unknown
    power: Callable[..., Provided | None] = _unknown
    generating: Callable[..., Provided | None] = _unknown
    standard: Callable[..., Provided | None] = _unknown
    frame: Callable[..., tuple[Operand, Operand]] = lambda location, scale: (location, scale)
    characteristic: Callable[..., tuple[Expr, Expr] | None] = _unknown
    logs: Callable[..., tuple[Expr, ...] | None] = _unknown
    falling: Callable[..., Provided | None] = _unknown
    scaled: Callable[..., tuple[Operand, ...] | None] = _unknown
    shifted: Callable[..., tuple[Operand, ...] | None] = _unknown
    mirrored: Callable[..., tuple[Operand, ...] | None] = _unknown
    additive: tuple[int, ...] = ()


def _stepped(start: Expr, count: int, step: int = 1) -> Expr:
    return prod((start + k * step for k in range(count)), start=Expr(1))


def _untilted(formula: Callable[..., Provided | None]) -> Callable[..., Provided | None]:
    return lambda s, t, *parameters: formula(s, *parameters) if t.term is ZERO else None


def _normal(x: Expr, mean: Expr, variance: Expr) -> Expr:
    gap, is_joint = x - mean, shape_of(x.term)
    square = (call("transpose", gap) if is_joint else gap) * variance**-1 * gap
    volume = (2 * pi) ** sides(x.term)[0] * (call("det", variance) if is_joint else variance)
    return exp(-(Expr(HALF) * square)) / volume**HALF


def _matrix_normal(x: Expr, mean: Expr, across_rows: Expr, across_columns: Expr) -> Expr:
    gap, (rows, columns) = x - mean, sides(x.term)
    square = call("tr", across_columns**-1 * call("transpose", gap) * across_rows**-1 * gap)
    determinants = call("det", across_columns) ** rows * call("det", across_rows) ** columns
    return exp(-(Expr(HALF) * square)) / ((2 * pi) ** (Expr(rows) * columns) * determinants) ** HALF


def normal_below(x: Expr, mean: Expr, variance: Expr) -> Expr:
    return (1 + call("erf", (x - mean) / (2 * variance) ** HALF)) / 2


def _beta_density(x: Expr, a: Expr, b: Expr, low: Expr, high: Expr) -> Expr:
    if a.term is ONE and b.term is ONE:
        return 1 / (high - low)
    width = 1 if (low.term, high.term) == (ZERO, ONE) else (high - low) ** (a + b - 1)
    return (x - low) ** (a - 1) * (high - x) ** (b - 1) / (beta(a, b) * width)


def _beta_below(x: Expr, a: Expr, b: Expr, low: Expr, high: Expr) -> Expr | None:
    if b.term is ONE:
        return ((x - low) / (high - low)) ** a
    return 1 - ((high - x) / (high - low)) ** b if a.term is ONE else None


def _beta_power(s: Expr, a: Expr, b: Expr, low: Expr, high: Expr) -> Provided | None:
    return _if(high**s * beta(a + s, b) / beta(a, b), a + s > 0) if low.term is ZERO else None


def _beta_logs(a: Expr, b: Expr, low: Expr, high: Expr) -> tuple[Expr, ...] | None:
    both = log(high) + digamma(a) - digamma(a + b), digamma(b) - digamma(a + b)
    return both[: 1 + (high.term is ONE)] if low.term is ZERO else None


def _student_moment(k: int, freedom: Expr) -> Provided:
    even = freedom ** (k // 2) * prod(range(1, k, 2)) / _stepped(freedom - 2, k // 2, -2)
    return _if(0 if k % 2 else even, freedom > k)


def _listed(*moments: Operand) -> Callable[..., Provided | None]:
    return lambda k, *_: _if(moments[k - 1]) if k <= len(moments) else None


def _hypergeometric_falling(j: int, z: Expr, size: Expr, marked: Expr, draws: Expr) -> Provided | None:
    value = _stepped(marked, j, -1) * _stepped(draws, j, -1) / _stepped(size, j, -1)
    return _if(value, size >= j) if z.term is ONE else None


def _located(density: Callable[[Expr], Expr], below: Callable[[Expr], Expr] | None = None) -> Family:
    """A symmetric law by location and scale, from its standard form."""
    return Family(
        lambda x, m, c: density((x - m) / c) / c,
        lambda x, m, c: below and below((x - m) / c),
        scaled=lambda factor, m, c: (factor * m, factor * c),
        shifted=lambda b, m, c: (m + b, c),
        mirrored=lambda m, c: (-m, c),
    )


FAMILIES = {
    "normal": Family(_normal, normal_below, characteristic=lambda t, m, v: (exp(-v * t**2 / 2), m * t)),
    "matrix normal": Family(_matrix_normal),
    "log-normal": Family(
        lambda x, m, v: _normal(log(x), m, v) / x,
        lambda x, m, v: normal_below(log(x), m, v),
        _untilted(lambda s, m, v: _if(exp(s * m + s**2 * v / 2))),
        scaled=lambda c, m, v: (m + log(c), v),
    ),
    "gamma": Family(
        lambda x, a, b: b**a * (1 if a.term is ONE else x ** (a - 1)) * exp(-(b * x)) / gamma(a),
        lambda x, a, b: 1 - exp(-(b * x)) if a.term is ONE else None,
        lambda s, t, a, b: _if(gamma(a + s) / gamma(a) * b**a / (b - t) ** (a + s), a + s > 0, t < b),
        logs=lambda a, b: (digamma(a) - log(b),),
        scaled=lambda c, a, b: (a, b / c),
        additive=(0,),
    ),
    "inverse gamma": Family(
        lambda x, a, b: b**a * x ** (-a - 1) * exp(-(b / x)) / gamma(a),
        power=_untilted(lambda s, a, b: _if(b**s * gamma(a - s) / gamma(a), s < a)),
        logs=lambda a, b: (log(b) - digamma(a),),
        scaled=lambda c, a, b: (a, c * b),
    ),
    "stretched beta": Family(
        _beta_density,
        _beta_below,
        _untilted(_beta_power),
        standard=lambda k, a, b, *_: _if(_stepped(a, k) / _stepped(a + b, k)),
        frame=lambda a, b, low, high: (low, high - low),
        logs=_beta_logs,
        scaled=lambda c, a, b, low, high: (a, b, c * low, c * high),
        shifted=lambda c, a, b, low, high: (a, b, low + c, high + c),
        mirrored=lambda a, b, low, high: (b, a, -high, -low),
    ),
    "Student": Family(
        lambda x, n: (
            gamma((n + 1) / 2) / ((n * pi) ** HALF * gamma(n / 2)) * (1 + x**2 / n) ** (-(n + 1) / 2)
        ),
        standard=_student_moment,
        frame=lambda n: (0, 1),
        mirrored=lambda n: (n,),
    ),
    "Fisher": Family(
        lambda x, m, n: (
            (m / n) ** (m / 2) * x ** (m / 2 - 1) / (1 + m * x / n) ** ((m + n) / 2) / beta(m / 2, n / 2)
        ),
        power=_untilted(
            lambda s, m, n: _if(
                (n / m) ** s * beta(m / 2 + s, n / 2 - s) / beta(m / 2, n / 2), -m < 2 * s, 2 * s < n
            )
        ),
    ),
    "Cauchy": _located(lambda z: 1 / (pi * (1 + z**2)), lambda z: call("atan", z) / pi + HALF)._replace(
        characteristic=lambda t, m, c: (exp(-c * call("abs", t)), m * t), additive=(0, 1)
    ),
    "Laplace": _located(lambda z: exp(-call("abs", z)) / 2)._replace(
        standard=lambda k, *_: _if(0 if k % 2 else prod(range(1, k + 1))),
        characteristic=lambda t, m, c: (1 / (1 + c**2 * t**2), m * t),
        generating=lambda t, m, c: _if(exp(m * t) / (1 - c**2 * t**2), c * t < 1, c * t > -1),
    ),
    "logistic": _located(lambda z: exp(-z) / (1 + exp(-z)) ** 2, lambda z: 1 / (1 + exp(-z)))._replace(
        standard=_listed(0, pi**2 / 3, 0, Fraction(7, 15) * pi**4)
    ),
    "Gumbel": _located(lambda z: exp(-z - exp(-z)), lambda z: exp(-exp(-z)))._replace(
        standard=_listed(-digamma(1), digamma(1) ** 2 + pi**2 / 6),
        generating=lambda t, m, c: _if(exp(m * t) * gamma(1 - c * t), c * t < 1),
        mirrored=_unknown,
    ),
    "Pareto": Family(
        lambda x, m, a: a * m**a / x ** (a + 1),
        lambda x, m, a: 1 - (m / x) ** a,
        _untilted(lambda s, m, a: _if(a * m**s / (a - s), s < a)),
        logs=lambda m, a: (log(m) + 1 / a,),
        scaled=lambda c, m, a: (c * m, a),
    ),
    "Weibull": Family(
        lambda x, c, k: k / c * (x / c) ** (k - 1) * exp(-((x / c) ** k)),
        lambda x, c, k: 1 - exp(-((x / c) ** k)),
        _untilted(lambda s, c, k: _if(c**s * gamma(1 + s / k), s + k > 0)),
        logs=lambda c, k: (log(c) + digamma(1) / k,),
        scaled=lambda factor, c, k: (factor * c, k),
    ),
    "binomial": Family(
        lambda x, n, p: binom(n, x) * p**x * (1 - p) ** (n - x),
        falling=lambda j, z, n, p: _if(
            _stepped(n, j, -1) * (p * z) ** j * (1 if z.term is ONE else (1 - p + p * z) ** (n - j))
        ),
        additive=(0,),
    ),
    "Poisson": Family(
        lambda x, mean: mean**x * exp(-mean) / call("factorial", x),
        characteristic=lambda t, mean: (exp(mean * (call("cos", t) - 1)), mean * call("sin", t)),
        falling=lambda j, z, mean: _if((mean * z) ** j * exp(mean * (z - 1))),
        additive=(0,),
    ),
    "shifted negative binomial": Family(
        lambda x, r, p, start: (
            (1 if r.term is ONE else binom(x - start + r - 1, x - start)) * p**r * (1 - p) ** (x - start)
        ),
        falling=lambda j, z, r, p, start: _if(
            _stepped(r, j) * ((1 - p) * z) ** j * p**r / (1 - (1 - p) * z) ** (r + j),
            (1 - p) * call("abs", z) < 1,
        ),
        shifted=lambda b, r, p, start: (r, p, start + b),
        additive=(0, 2),
    ),
    "hypergeometric": Family(
        lambda x, size, k, n: binom(k, x) * binom(size - k, n - x) / binom(size, n),
        falling=_hypergeometric_falling,
    ),
    "discrete uniform": Family(
        lambda x, a, b: 1 / (b - a + 1),
        falling=lambda j, z, a, b: _if(_stepped(b - a, j, -1) / (j + 1)) if z.term is ONE else None,
        shifted=lambda c, a, b: (a + c, b + c),
        mirrored=lambda a, b: (-b, -a),
    ),
}


def entry(law: Law) -> tuple[Family, list[Expr]]:
    general = law.general
    return FAMILIES[general.name], [*map(Expr, general.parameters)]


def density(law: Law, point: Term) -> Term:
    family, parameters = entry(law)
    if law.name == "Bernoulli":
        return (parameters[1] ** point * (1 - parameters[1]) ** (1 - Expr(point))).term
    return family.density(Expr(point), *parameters).term


def moved_moment(count: int, location: Expr, scale: Expr, moments: list[Operand]) -> Term:
    """E[(m + c Z)^count], from the moments of Z up to there."""
    parts = (comb(count, k) * location ** (count - k) * scale**k * moments[k] for k in range(count + 1))
    return sum(parts, start=Expr(0)).term
