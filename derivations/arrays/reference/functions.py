"""The known functions, of numbers and of matrices, on inexact values."""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import SupportsFloat

import numpy as np
from flint import arb

from derivations.arrays.reference.inexact import Arithmetic, Array, Inexact, aligned, choose, compare, whole
from derivations.errors import UnsupportedError


def _each(function: Callable[..., SupportsFloat]) -> Callable[..., Array]:
    def guarded(*numbers: float) -> float:
        try:
            return float(function(*numbers))
        except (ValueError, OverflowError):
            return math.nan

    return np.vectorize(guarded, otypes=[float])


def _binomial(n: float, k: float) -> float:
    if k != int(k):
        return float(arb(n + 1).gamma() * arb(k + 1).rgamma() * arb(n - k + 1).rgamma())
    return float(arb(n).bin(int(k))) if k >= 0 else 0.0


_SMOOTH = {name: getattr(np, name) for name in ("sin", "cos", "tan", "tanh")}
_SMOOTH |= {f"a{name}": getattr(np, f"arc{name}") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
_SMOOTH |= {"erf": _each(math.erf), "digamma": _each(lambda x: arb(x).digamma()), "binom": _each(_binomial)}
_SMOOTH |= {"trigamma": _each(lambda x: arb(2).zeta(arb(x)))}
_STEPS = {"sign": np.sign, "floor": np.floor, "ceil": np.ceil}
_LOG_GAMMA, _GAMMA_SIGN = _each(math.lgamma), lambda x: np.where((x < 0) & (np.floor(x) % 2 == 1), -1.0, 1.0)


def _gamma(arithmetic: Arithmetic, x: Inexact) -> Inexact:
    size = arithmetic.exp(arithmetic.apply(_LOG_GAMMA, [x]))
    return arithmetic.multiply(size, arithmetic.apply(_GAMMA_SIGN, [x], rounds=False))


def _extreme(name: str, first: Inexact, second: Inexact) -> Inexact:
    if first.shift is not None or second.shift is not None:
        return choose(compare(">" if name == "max" else "<", first, second), first, second)
    best = np.maximum if name == "max" else np.minimum
    value = best(first.value, second.value)
    # Only one that may be the greater brings its error along.
    errors = (np.maximum(part.error - abs(part.value - value), 0) for part in (first, second))
    return Inexact(value, np.maximum(*errors), exact=first.exact and second.exact)


def known(arithmetic: Arithmetic, name: str, args: Sequence[Inexact]) -> Inexact:
    x = args[0]
    match name:
        case "exp":
            return arithmetic.exp(x)
        case "log":
            return arithmetic.log(x)
        case "abs":
            return x._replace(value=abs(x.value))
        case "max" | "min":
            return reduce(lambda first, second: _extreme(name, first, second), args)
        case "delta":
            return compare("=", *args)
        case "sinh" | "cosh":
            far, near = arithmetic.exp(x), arithmetic.exp(-x)
            return arithmetic.multiply(arithmetic.add([far, near if name == "cosh" else -near]), whole(0.5))
        case "gamma":
            return _gamma(arithmetic, x)
        case "factorial":
            return _gamma(arithmetic, arithmetic.add([x, whole(1)]))
        case "beta":
            top = arithmetic.multiply(*(_gamma(arithmetic, arg) for arg in args))
            return arithmetic.multiply(top, arithmetic.invert(_gamma(arithmetic, arithmetic.add(args))))
        case "apart":
            (first, second), _ = aligned(args)
            gap = abs(first.value - second.value)
            return whole(np.where(gap > first.error + second.error, 1.0, np.nan))
        case _ if name in _STEPS:
            return arithmetic.apply(_STEPS[name], args, rounds=False)
        case "sin" | "cos" | "tan":
            x = x.plain
            return arithmetic.apply(
                _SMOOTH[name], [x._replace(value=np.where(x.error < 0.5, x.value, np.nan))]
            )
        case _ if name in _SMOOTH:
            return arithmetic.apply(_SMOOTH[name], args)
    raise UnsupportedError(f"the function {name} is not computed on arrays")


def inverse_and_determinant(arithmetic: Arithmetic, matrix: Inexact) -> tuple[Inexact, Inexact]:
    """Of the matrices in the last two axes. One that rounding may make singular has neither."""
    value, side = matrix.value, matrix.value.shape[-1]
    is_finite = np.isfinite(value).all((-2, -1), keepdims=True)
    value = np.where(is_finite, value, np.eye(side))
    sign, logarithm = (part[..., None, None] for part in np.linalg.slogdet(value))
    inverse = np.linalg.inv(np.where(sign == 0, np.eye(side), value))
    # Elimination errs in proportion to the largest entry, in every place.
    moved = matrix.error + arithmetic.unit * abs(value).max((-2, -1), keepdims=True) * np.ones_like(value)
    spread = abs(inverse) @ moved
    reach = spread.sum(-1, keepdims=True).max(-2, keepdims=True)
    lost = np.where(is_finite & (sign != 0) & (reach < 0.25), 0, np.nan)
    drift = 2 * np.trace(spread, axis1=-2, axis2=-1)[..., None, None]
    size = arithmetic.exp(arithmetic.rounded(logarithm + lost, drift, False))
    return Inexact(inverse + lost, 2 * spread @ abs(inverse)), size._replace(value=size.value * sign)
