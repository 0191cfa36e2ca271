"""The distributions of `sympy.stats`, as named laws."""

from collections.abc import Callable
from typing import Any

from sympy import preorder_traversal

from derivations.terms.algebra import Expr
from derivations.terms.fields.laws import Law, law
from derivations.terms.nodes import Term

_SAME_PARAMETERS = {
    "Uniform": "uniform",
    "Exponential": "exponential",
    "GammaInverse": "inverse gamma",
    "ChiSquared": "chi-squared",
    "Beta": "beta",
    "StudentT": "Student",
    "FDistribution": "Fisher",
    "Cauchy": "Cauchy",
    "Laplace": "Laplace",
    "Logistic": "logistic",
    "Pareto": "Pareto",
    "Weibull": "Weibull",
    "Rayleigh": "Rayleigh",
    "Poisson": "Poisson",
    "Geometric": "geometric",
    "Hypergeometric": "hypergeometric",
}
_OTHER_PARAMETERS: dict[str, Callable[..., Law]] = {
    "Normal": lambda mean, deviation: law("normal", mean, deviation**2),
    "LogNormal": lambda mean, deviation: law("log-normal", mean, deviation**2),
    "Gamma": lambda shape, scale: law("gamma", shape, 1 / scale),
}
_COUNTING = {"Bernoulli": "Bernoulli", "Binomial": "binomial"}


def named_law(distribution: Any, translate: Callable[[Any], Term]) -> Law | None:
    name, args = type(distribution).__name__.removesuffix("Distribution"), distribution.args
    if any(type(part).__name__ == "RandomSymbol" for part in preorder_traversal(distribution)):
        return None
    if name in _COUNTING and args[-2:] == (1, 0):  # the values of a success and of a failure
        return law(_COUNTING[name], *map(translate, args[:-2]))
    if name in _OTHER_PARAMETERS:
        return _OTHER_PARAMETERS[name](*(Expr(translate(arg)) for arg in args))
    return law(_SAME_PARAMETERS[name], *map(translate, args)) if name in _SAME_PARAMETERS else None
