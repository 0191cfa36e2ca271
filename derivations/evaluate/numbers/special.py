"""The known functions of scalars."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

from flint import arb, ctx, fmpq

from derivations.evaluate.numbers.formulas import Formula
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.scalars import (
    EXACT,
    HALF,
    exp,
    finite,
    floor,
    log,
    power,
    reciprocal,
    side_of,
    sign,
    tamed,
    whole,
)
from derivations.evaluate.numbers.signals import UndefinedError

Function = Callable[[Value], Value]
_MAX_FACTORS, _MAX_FACTORIAL = 64, 500


def _smooth(name: str, slope: Function, exact: tuple[int, int], inside: Function | None = None) -> Function:
    """Arb's function `name`, with its derivative, its one rational point and a test of its domain."""

    def function(x: Value) -> Value:
        if type(x) is Jet:
            return Jet(x.tag, function(x.value), slope(x.value) * x.slope)
        if type(x) is Formula:
            return Formula(name, x)
        if inside and not inside(x):
            raise UndefinedError
        return exact[1] if x == exact[0] else finite(getattr(arb(x), name)())

    return function


def _off_the_poles(x: Value) -> Value:
    if (count := whole(x)) is not None and count <= 0:
        raise UndefinedError
    return x


def _dear(function: Callable[..., arb]) -> Callable[..., arb]:
    """For a function that Arb is slow at, and that each outcome and each move of a solver asks for again."""

    @lru_cache(maxsize=1_024)
    def at_fraction(top: int, bottom: int, bits: int, *others: int) -> arb:
        return function(arb(fmpq(top, bottom)), *others)

    def at(x: Value, *others: int) -> arb:
        if type(x) in EXACT:
            return at_fraction(int(x.numerator), int(x.denominator), ctx.prec, *others)
        return function(arb(x), *others)

    return at


_gamma = _dear(arb.gamma)


@_dear
def _polygamma(x: arb, order: int) -> arb:
    return arb(order + 1).zeta(x) * (-1) ** (order + 1) * math.factorial(order) if order else x.digamma()


def gamma(x: Value) -> Value:
    if type(x) is Jet:
        value = gamma(x.value)
        return Jet(x.tag, value, value * polygamma(0, x.value) * x.slope)
    if type(x) is Formula:
        return Formula("gamma", x)
    if (count := whole(_off_the_poles(x))) is not None and count <= _MAX_FACTORIAL:
        return math.factorial(count - 1)
    return finite(_gamma(x))


def polygamma(order: int, x: Value) -> Value:
    if type(x) is Jet:
        return Jet(x.tag, polygamma(order, x.value), polygamma(order + 1, x.value) * x.slope)
    return finite(_polygamma(_off_the_poles(x), order))


def binomial(top: Value, bottom: Value) -> Value:
    count = whole(bottom)
    if count is not None and (count < 0 or (whole(top) is not None and 0 <= top < count)):
        return 0
    if count is not None and (total := whole(top)) is not None and 0 <= total <= _MAX_FACTORIAL:
        return math.comb(total, count)
    if count is None or (count > _MAX_FACTORS and type(top) is Jet):
        return gamma(top + 1) * reciprocal(gamma(bottom + 1) * gamma(top - bottom + 1))
    if count > _MAX_FACTORS:
        return finite(arb(top - count + 1).rising(count) / arb(count + 1).gamma())
    falling = 1
    for step in range(count):
        falling = tamed(falling * (top - step))
    return falling * reciprocal(math.factorial(count))


def absolute(x: Value) -> Value:
    return x * side_of(x) if type(x) is Jet else abs(x)


def larger(first: Value, second: Value) -> Value:
    gap = first - second
    if type(gap) is Formula:
        return Formula("choose", Formula("test", gap, (0, 1)), first, second)
    if type(gap) is arb and gap.contains(0):
        return arb(first).max(arb(second))
    return first if side_of(gap) >= 0 else second


def smaller(first: Value, second: Value) -> Value:
    return -larger(-first, -second)


def _sign(x: Value) -> Value:
    return Formula("test", x, (1,)) - Formula("test", x, (-1,)) if type(x) is Formula else side_of(x)


def _delta(first: Value, second: Value) -> Value:
    gap = first - second
    return Formula("test", gap, (0,)) if type(gap) is Formula else 0 if sign(gap) else 1


def _within_one(x: Value) -> bool:
    return sign(1 - x * x) >= 0


sin: Function = _smooth("sin", lambda x: cos(x), (0, 0))
cos: Function = _smooth("cos", lambda x: -sin(x), (0, 1))
sinh: Function = _smooth("sinh", lambda x: cosh(x), (0, 0))
cosh: Function = _smooth("cosh", sinh, (0, 1))

UNARY: dict[str, Function] = {
    "exp": exp,
    "log": log,
    "abs": absolute,
    "sign": _sign,
    "floor": floor,
    "ceil": lambda x: -floor(-x),
    "gamma": gamma,
    "digamma": partial(polygamma, 0),
    "factorial": lambda x: gamma(x + 1),
    "erf": _smooth("erf", lambda x: exp(-x * x) * (2 / arb.const_sqrt_pi()), (0, 0)),
    "sin": sin,
    "cos": cos,
    "tan": _smooth("tan", lambda x: power(cos(x), -2), (0, 0)),
    "asin": _smooth("asin", lambda x: power(1 - x * x, -HALF), (0, 0), _within_one),
    "acos": _smooth("acos", lambda x: -power(1 - x * x, -HALF), (1, 0), _within_one),
    "atan": _smooth("atan", lambda x: reciprocal(1 + x * x), (0, 0)),
    "sinh": sinh,
    "cosh": cosh,
    "tanh": _smooth("tanh", lambda x: power(cosh(x), -2), (0, 0)),
    "asinh": _smooth("asinh", lambda x: power(x * x + 1, -HALF), (0, 0)),
    "acosh": _smooth("acosh", lambda x: power(x * x - 1, -HALF), (1, 0), lambda x: sign(x - 1) >= 0),
    "atanh": _smooth("atanh", lambda x: reciprocal(1 - x * x), (0, 0), lambda x: sign(1 - x * x) > 0),
}

BINARY: dict[str, Callable[[Value, Value], Value]] = {
    "max": larger,
    "min": smaller,
    "binom": binomial,
    "beta": lambda a, b: gamma(a) * gamma(b) * reciprocal(gamma(a + b)),
    "delta": _delta,
}
