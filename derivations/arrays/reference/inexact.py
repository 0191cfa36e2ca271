"""Running error analysis: each value comes with how far a careful program in some precision may be off.

Values are computed in double precision. NaN marks one that is undefined, or too near a pole to tell.
"""

import math
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

Array = Any
_LOG2 = math.log(2)
_WIDE = 40
"""Beyond e to this power a value keeps its exponent apart."""
_NO_SHIFT = -(2**50)


class Inexact(NamedTuple):
    """`value` ± `error`, all times 2 to the power `shift`, so that e^1000 / e^999 has a value.

    `bulk` is the size that it would have if nothing in it cancelled. It is `exact` if all its entries are so
    short that no program rounds them, which is where > differs from ≥.
    """

    value: Array
    error: Array = 0.0
    bulk: Array = None
    shift: Array = None
    exact: bool = False

    @property
    def size(self) -> Array:
        return abs(self.value) if self.bulk is None else self.bulk

    def rearranged(self, move: Callable[[Array], Array]) -> "Inexact":
        """With the same entries in other places."""
        shape = np.shape(self.value)

        def moved(part: Array) -> Array:
            if not isinstance(part, np.ndarray):
                return part
            return move(part if part.shape == shape else np.broadcast_to(part, shape))

        return Inexact(move(np.asarray(self.value)), *map(moved, self[1:4]), self.exact)  # type: ignore[call-arg]

    @property
    def transposed(self) -> "Inexact":
        shape = np.shape(self.value)
        if self.bulk is None and self.shift is None and getattr(self.error, "shape", shape) == shape:
            return Inexact(
                np.asarray(self.value).T, getattr(self.error, "T", self.error), None, None, self.exact
            )
        return self.rearranged(np.transpose)

    def shifted_to(self, shift: Array) -> "Inexact":
        by = np.clip((0 if self.shift is None else self.shift) - shift, -5000, 5000).astype(np.intc)
        return Inexact(*(np.ldexp(part, by) for part in (self.value, self.error, self.size)))

    @property
    def plain(self) -> "Inexact":
        return self if self.shift is None else self.shifted_to(0)

    def __neg__(self) -> "Inexact":
        return Inexact(-self.value, *self[1:])


def is_short(value: Array) -> bool:
    # The first entry mostly tells, and Python is quicker with one number than NumPy is.
    if value.size and not (abs(first := float(value.item(0))) < 2**24 and (first * 256).is_integer()):
        return False
    if value.size <= 1:
        return True
    scaled = value * 256.0
    return bool(((scaled == np.rint(scaled)) & (abs(scaled) < 2.0**32)).all())


def whole(value: Array) -> Inexact:
    return Inexact(np.asarray(value, float), exact=True)


def _exponent(part: Inexact) -> Array:
    """A zero must not set the scale of a sum."""
    shift = 0 if part.shift is None else part.shift
    return np.where((part.value == 0) & (part.error == 0), _NO_SHIFT, shift)


def aligned(parts: Sequence[Inexact]) -> tuple[Sequence[Inexact], Array]:
    if all(part.shift is None for part in parts):
        return parts, None
    shift = reduce(np.maximum, map(_exponent, parts))
    shift = np.where(shift == _NO_SHIFT, 0, shift)
    return [part.shifted_to(shift) for part in parts], shift


def choose(condition: Inexact, yes: Inexact, no: Inexact) -> Inexact:
    """A condition is 1 or 0, with an error of 1 where rounding may turn it."""
    holds = condition.value == 1
    shift: Array = None
    if yes.shift is not None or no.shift is not None:
        first, second = (0 if part.shift is None else part.shift for part in (yes, no))
        shift = np.where(holds, first, second)
        yes, no = yes.shifted_to(shift), no.shifted_to(shift)
    value = np.where(holds, yes.value, no.value) + 0 * condition.value
    error: Array = np.where(holds, yes.error, no.error)
    is_sure = not np.any(condition.error)
    if not is_sure:
        error = np.where(condition.error > 0, abs(yes.value - no.value) + yes.error + no.error, error)
    return Inexact(
        value, error, np.where(holds, yes.size, no.size), shift, yes.exact and no.exact and is_sure
    )


_ORDERS = {"=": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal}
_ORDERS |= {">": np.greater, ">=": np.greater_equal}


def compare(op: str, left: Inexact, right: Inexact) -> Inexact:
    (left, right), _ = aligned((left, right))
    slack = left.error + right.error
    value = np.where(np.isnan(left.value + slack) | np.isnan(right.value), np.nan, 0.0)
    unsure = 1.0 * ((abs(left.value - right.value) <= slack) & (slack > 0))
    return Inexact(value + _ORDERS[op](left.value, right.value), unsure, exact=not np.any(unsure))


class Arithmetic:
    """`unit` is the relative error granted to one operation, and `largest` the largest number of the type.

    If it is `lenient`, a program may multiply brackets out, and lose the digits that this costs.
    `overflows` tells afterwards whether a part of the formula left the range of the type.
    """

    def __init__(self, unit: float, largest: float, lenient: bool) -> None:
        self.unit, self.lenient, self.overflows = unit, lenient, False
        self._widest = math.log(largest)

    def rounded(
        self, value: Array, error: Array, exact: bool, bulk: Array = None, shift: Array = None
    ) -> Inexact:
        if exact and shift is None and is_short(value):
            return Inexact(value, exact=True)
        bulk = bulk if self.lenient else None
        return Inexact(value, error + self.unit * (abs(value) if bulk is None else bulk), bulk, shift)

    def add(self, parts: Sequence[Inexact]) -> Inexact:
        parts, shift = aligned(parts)
        value, bulk = sum(part.value for part in parts), sum(part.size for part in parts)
        if shift is None and all(part.exact for part in parts) and is_short(value):
            return Inexact(value, 0.0, bulk, None, True)
        # Three terms may be added in any order.
        rounding = self.unit * (bulk if len(parts) > 2 else abs(value))
        return Inexact(value, sum(part.error for part in parts) + rounding, bulk, shift)

    def multiply(self, first: Inexact, second: Inexact) -> Inexact:
        error = first.error * (abs(second.value) + second.error) + second.error * abs(first.value)
        shifts = [part.shift for part in (first, second) if part.shift is not None]
        bulk = None if first.bulk is None and second.bulk is None else first.size * second.size
        exact = first.exact and second.exact
        return self.rounded(first.value * second.value, error, exact, bulk, sum(shifts) if shifts else None)

    def invert(self, x: Inexact) -> Inexact:
        size = abs(x.value)
        value = np.where(size > 2 * x.error, 1 / x.value, np.nan)
        shift = None if x.shift is None else -x.shift
        return self.rounded(value, x.error / size / (size - x.error), x.exact, shift=shift)

    def total(self, terms: Inexact, axis: int) -> Inexact:
        """The terms have their full length along `axis`."""
        shift, count = None, terms.value.shape[axis]
        if terms.shift is not None:
            shift = _exponent(terms).max(axis, keepdims=True, initial=_NO_SHIFT)
            terms = terms.shifted_to(shift := np.where(shift == _NO_SHIFT, 0, shift))
        value, bulk = terms.value.sum(axis, keepdims=True), terms.size.sum(axis, keepdims=True)
        if terms.exact and is_short(value):
            return Inexact(value, 0.0, bulk, None, True)
        # Errors add up as a random walk does. Half precision is summed in single, or in pairs.
        growth = math.sqrt(count) if self.unit < 1e-4 else math.log2(count + 1) / 2
        error = (terms.error + (self.unit * growth) * abs(terms.value)).sum(axis, keepdims=True)
        return Inexact(value, error, bulk, shift)

    def product(self, factors: Inexact, axis: int) -> Inexact:
        if factors.exact and is_short(value := factors.value.prod(axis, keepdims=True)) and value.all():
            return whole(value)
        is_small = abs(factors.value) <= 2 * factors.error
        sizes = factors._replace(
            value=np.where(is_small, 3 * factors.error + (factors.error == 0), abs(factors.value))
        )
        size = self.exp(self.total(self.log(sizes), axis))
        vanishes = (is_small & (factors.error == 0)).any(axis, keepdims=True)
        is_unsure = is_small.any(axis, keepdims=True)
        value = size.value * np.sign(factors.value).prod(axis, keepdims=True) * ~is_unsure
        rounding = self.unit * factors.value.shape[axis] * size.value
        return Inexact(value, (size.error + rounding + is_unsure * size.value) * ~vanishes, None, size.shift)

    def exp(self, x: Inexact) -> Inexact:
        x, shift = x.plain, None
        size = abs(x.value)
        if (size > _WIDE).any():
            shift = np.where((size > _WIDE) & (size < 1e12), np.rint(x.value / _LOG2), 0).astype(np.int64)
            x = Inexact(np.where(size < 1e12, x.value - shift * _LOG2, np.nan), x.error + self.unit * size)
        self.overflows |= bool((size > self._widest).any())
        value = np.exp(x.value)
        return self.rounded(value, value * np.expm1(x.error), False, shift=shift)

    def log(self, x: Inexact) -> Inexact:
        value = np.where(x.value > 2 * x.error, np.log(x.value), np.nan)
        value = value if x.shift is None else value + x.shift * _LOG2
        return self.rounded(value, x.error / (x.value - x.error), False)

    def whole_power(self, x: Inexact, times: int) -> Inexact:
        """For a small exponent above 0."""
        error = times * x.error * (abs(x.value) + x.error) ** (times - 1)
        bulk, shift = None if x.bulk is None else x.bulk**times, None if x.shift is None else x.shift * times
        return self.rounded(x.value**times, error, x.exact, bulk, shift)

    def power(self, base: Inexact, exponent: Inexact, keeps_sign: bool) -> Inexact:
        """Unless the base `keeps_sign` whatever is rounded, a root of nearly 0 may have no value."""
        exponent = exponent.plain
        p = exponent.value
        if base.exact and exponent.exact and is_short(value := base.value**p) and np.all(value):
            return whole(value)
        if (base.value > 2 * base.error).all():
            size = self.exp(self.multiply(self.log(base), exponent))
            return Inexact(size.value, size.error + self.unit * size.value, None, size.shift)
        is_small, is_whole = abs(base.value) <= 2 * base.error, (p == np.rint(p)) & (exponent.error == 0)
        away = Inexact(np.where(is_small, 1, abs(base.value)), base.error * ~is_small, None, base.shift)
        size = self.exp(self.multiply(self.log(away), exponent))
        sign = np.where(base.value >= 0, 1, np.where(is_whole, 1 - 2 * (p % 2), np.nan))
        result = Inexact(sign * size.value, size.error + self.unit * size.value, None, size.shift)
        if not is_small.any():
            return result
        base = base.plain
        has_value = (p >= 0) & (is_whole | keeps_sign | (base.error == 0))
        small = Inexact(np.where(has_value, 1.0 * (p == 0), np.nan), (3 * base.error) ** p * (p != 0))
        return choose(whole(is_small), small, result)

    def apply(self, function: Callable[..., Array], args: Sequence[Inexact], rounds: bool = True) -> Inexact:
        """Any function: its error is how far it moves within the errors of its arguments."""
        args = [arg.plain for arg in args]
        values = [arg.value for arg in args]
        value, error = function(*values), 0.0
        for at, arg in enumerate(args):
            if np.any(arg.error):
                ends = (
                    function(*values[:at], arg.value + e, *values[at + 1 :]) for e in (arg.error, -arg.error)
                )
                error = error + np.maximum(*(abs(end - value) for end in ends))
        value = np.where(np.isfinite(value), value, np.nan)
        if rounds:
            return self.rounded(value, error, False)
        return Inexact(value, error, exact=not np.any(error) and is_short(value))
