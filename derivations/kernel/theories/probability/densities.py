"""The densities of the named laws."""

from collections.abc import Callable
from typing import NamedTuple

from derivations.kernel.core.axioms import Equation, axiom
from derivations.terms.applications import Density
from derivations.terms.build import (
    HALF,
    MINUS_INFINITY,
    ONE,
    PI,
    TWO,
    ZERO,
    div,
    fn,
    mul,
    neg,
    power,
    sub,
)
from derivations.terms.nodes import Pow, Sym, Term
from derivations.terms.shapes import shape_of, sides


def _normal(x: Term, mean: Term, variance: Term) -> Term:
    gap, is_joint = sub(x, mean), shape_of(x)
    square = mul(fn("transpose", gap) if is_joint else gap, power(variance, -1), gap)
    volume = mul(Pow(mul(TWO, PI), sides(x)[0]), fn("det", variance) if is_joint else variance)
    return div(fn("exp", neg(mul(HALF, square))), Pow(volume, HALF))


def _matrix_normal(x: Term, mean: Term, across_rows: Term, across_columns: Term) -> Term:
    gap, (rows, columns) = sub(x, mean), sides(x)
    square = fn("tr", mul(power(across_columns, -1), fn("transpose", gap), power(across_rows, -1), gap))
    determinants = Pow(fn("det", across_columns), rows), Pow(fn("det", across_rows), columns)
    volume = mul(Pow(mul(TWO, PI), mul(rows, columns)), *determinants)
    return div(fn("exp", neg(mul(HALF, square))), Pow(volume, HALF))


def _gamma(x: Term, shape: Term, rate: Term) -> Term:
    return div(
        mul(Pow(rate, shape), Pow(x, sub(shape, ONE)), fn("exp", neg(mul(rate, x)))), fn("gamma", shape)
    )


def _beta(x: Term, a: Term, b: Term) -> Term:
    return div(mul(Pow(x, sub(a, ONE)), Pow(sub(ONE, x), sub(b, ONE))), fn("beta", a, b))


def _binomial(x: Term, trials: Term, chance: Term) -> Term:
    return mul(fn("binom", trials, x), Pow(chance, x), Pow(sub(ONE, chance), sub(trials, x)))


def _poisson(x: Term, rate: Term) -> Term:
    return div(mul(Pow(rate, x), fn("exp", neg(rate))), fn("factorial", x))


class Law(NamedTuple):
    """`lowest` is where the support begins."""

    words: str
    lowest: Term
    density: Callable[..., Term]


LAWS = {
    "normal": Law("the normal density, by mean and variance", MINUS_INFINITY, _normal),
    "matrix normal": Law("the matrix normal density", MINUS_INFINITY, _matrix_normal),
    "gamma": Law("the gamma density, by shape and rate", ZERO, _gamma),
    "beta": Law("the beta density", ZERO, _beta),
    "binomial": Law("the binomial probability", ZERO, _binomial),
    "Bernoulli": Law("the Bernoulli probability", ZERO, lambda x, p: _binomial(x, ONE, p)),
    "Poisson": Law("the Poisson probability", ZERO, _poisson),
    "exponential": Law("the exponential density, by rate", ZERO, lambda x, rate: _gamma(x, ONE, rate)),
}


@axiom("named density")
def named_density(call: Term) -> Equation | None:
    """The density of a normal, matrix normal, gamma, beta, binomial, Bernoulli, Poisson or exponential law
    is its formula."""
    if not isinstance(call, Density) or any(call.orders):
        return None
    law = LAWS[call.law]
    args = tuple(Sym(name, (), shape_of(arg)) for name, arg in zip("xabc", call.args, strict=False))
    if law.lowest is not MINUS_INFINITY and any(map(shape_of, args)):
        return None
    condition = f"${call.parts._replace(rest='').spelling}$ is {law.words}"
    return Equation(call.but(args=args, orders=(), shape=None), law.density(*args), condition)
