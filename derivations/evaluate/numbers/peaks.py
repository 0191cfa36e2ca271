"""Estimates of where a function is greatest, and of its value there. The place is None if it is not unique.

The function gives None outside its domain.
"""

from collections.abc import Callable
from itertools import pairwise

from flint import arb, fmpq

from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.jets import Jet, Value
from derivations.evaluate.numbers.scalars import maybe_zero, sign
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError

Function = Callable[[Value], Value]

_GRID = (0, *(side * fmpq(4) ** k for side in (1, -1) for k in range(-2, 9)))
_ROUNDS, _GOLDEN = 64, fmpq(382, 1000)
_BLUR = arb(0, arb(2) ** -32)


def _blurred(value: Value) -> Value:
    return value + _BLUR * (1 + abs(value))


def on_line(function: Function, ends: list[Value]) -> tuple[Value, Value]:
    """The best point of a grid, refined by golden sections."""

    def height(x: Value) -> Value:
        try:
            value = function(x)
        except UndefinedError:
            value = None
        if type(value) is Jet:
            raise GiveUpError("a supremum is not differentiated")
        return arb("-inf") if value is None or not arb(value).is_finite() else arb(value).mid()

    given: list[Value] = [*_GRID, *ends]
    marks = sorted({arb(x).mid().fmpq() for x in given if type(x) is not Jet})
    grid = sorted([*marks, *((a + b) / 2 for a, b in pairwise(marks))])
    heights = [height(x) for x in grid]
    place = max(range(len(grid)), key=heights.__getitem__)
    best, top = grid[place], heights[place]
    if not top.is_finite():
        raise UndefinedError
    if place in (0, len(grid) - 1):
        if abs(top - heights[4 if place == 0 else -5]) > arb(2) ** -32:
            raise UndefinedError
        return None, _blurred(top)
    low, high = grid[place - 1], grid[place + 1]
    for _ in range(_ROUNDS):
        probe = best + _GOLDEN * (high - best if high - best > best - low else low - best)
        probe = arb(probe).mid().fmpq()
        if (value := height(probe)) > top:
            low, high, best, top = (best, high, probe, value) if probe > best else (low, best, probe, value)
        else:
            low, high = (low, probe) if probe > best else (probe, high)
    rivals = (value for k, value in enumerate(heights) if abs(k - place) > 1)
    return None if any(value >= top for value in rivals) else _blurred(arb(best)), _blurred(top)


def by_newton(function: Function, start: Value) -> tuple[Value, Value]:
    """The top of a concave quadratic, which one step reaches."""

    def slope(x: Value) -> Value:
        return matrices.differentiate(function, x)

    if matrices.extent(start)[1] > 1:
        raise GiveUpError("a supremum over matrices is not evaluated")
    try:
        bend = -matrices.differentiate(slope, start)
        if all(map(sign, matrices.factor_definite(bend)[1])):
            place = start + matrices.times(matrices.inverse(bend), slope(start))
            if all(map(maybe_zero, matrices.entries(slope(place)))):
                return place, function(place)
    except UndefinedError:
        pass
    raise GiveUpError("the supremum over vectors is evaluated only of a concave quadratic")
