"""Integrals, series and limits of Python functions, as balls.

Each ball is an estimate that has converged strongly, widened by far more than its last correction.
What does not converge that way has no value here. A narrow peak or a late turn is missed, so an estimate
may agree with a claim and guide the search, but only an enclosure refutes.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from functools import cache, reduce
from itertools import pairwise

from flint import arb, ctx, fmpq

from derivations.evaluate.numbers.jets import Jet, Value, primal
from derivations.evaluate.numbers.matrices import Matrix, each, numbers, times
from derivations.evaluate.numbers.scalars import compare, reciprocal, sign
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError

Function = Callable[[Value], Value]
FEWEST_SAMPLES = 32
"""No integral and no series is estimated from fewer values."""
_MARGIN = 256
_CONVERGED, _NEGLIGIBLE = arb(2) ** -30, arb(2) ** -70
_ROUGH, _STRICT = (arb(2) ** -19, arb(2) ** -36, 8), (_CONVERGED, _NEGLIGIBLE, _MARGIN)
_STRICT_FROM_BITS = 512
_FINEST_LEVEL, _REACH = 6, 9
_MAX_TERMS = 4_096
_UNEVEN = fmpq(1_346_269, 832_040)


def magnitude(value: Value) -> Value:
    """Of the midpoints: the radii reach the result by themselves."""
    if type(value) is arb:
        return abs(value.mid())
    return max(abs(arb(number).mid()) for number in numbers(value))


def _widened(value: Value, radius: Value) -> Value:
    if type(value) is Matrix:
        return each(lambda item: _widened(item, radius), value)
    if type(value) is Jet:
        return Jet(value.tag, _widened(value.value, radius), _widened(value.slope, radius))
    return value + arb(0, radius.abs_upper())


@cache
def _node(step: int, level: int, bounded: bool) -> tuple[arb, arb]:
    """A node of the double-exponential rule and its weight: in (0, 1) if `bounded`, else in (0, ∞)."""
    with ctx.workprec(320):
        t = arb(step) / 2**level
        growth, rate = (arb.pi() / 2 * t.sinh()).exp(), arb.pi() / 2 * t.cosh()
        if not bounded:
            return growth.mid(), (growth * rate).mid()
        node = 1 / (1 + growth**-2)
        return node.mid(), (2 * rate * node / (1 + growth**2)).mid()


def _outwards(term: Callable[[int, int], Value], direction: int, scale: arb, negligible: arb) -> list[Value]:
    """The terms of the coarsest rule on one side, until they no longer matter."""
    terms = [term(direction, 1)]
    for step in range(2, _REACH + 1):
        terms.append(term(direction * step, 1))
        scale = max(scale, magnitude(terms[-2]))
        if step > 3 and magnitude(terms[-1]) < negligible * scale:
            return terms
    tail = [numbers(term)[0] for term in terms[-5:]]
    if all(0 < a <= b or b <= a < 0 for a, b in pairwise(tail)):
        raise UndefinedError
    return terms


def _quadrature(function: Function, bounded: bool) -> Value:
    """Rough at the working precision. A failure is always checked at a higher one."""
    converged, negligible, margin = _STRICT if ctx.prec >= _STRICT_FROM_BITS else _ROUGH

    def term(step: int, level: int) -> Value:
        node, weight = _node(step, level, bounded)
        value = function(node)
        return times(weight, value) if type(value) is Matrix else weight * value

    middle = term(0, 1)
    below, above = (_outwards(term, direction, magnitude(middle), negligible) for direction in (-1, 1))
    terms = [middle, *below, *above]
    total, mass = sum(terms), sum(map(magnitude, terms))
    cut = magnitude(below[-1]) + magnitude(above[-1])
    for level in range(2, _FINEST_LEVEL + 1):
        spread = 2 ** (level - 1)
        terms = [term(step, level) for step in range(1 - len(below) * spread, len(above) * spread, 2)]
        change = magnitude((added := sum(terms)) - total) + cut * 2**level
        total, mass = total + added, mass + sum(map(magnitude, terms))
        if level > 2 and change <= converged * mass:
            return times(fmpq(1, 2**level), _widened(total, margin * change + negligible * mass))
    raise GiveUpError("an integral does not converge numerically")


def _piece(function: Function, low: Value, high: Value) -> Value:
    if type(high) is float:
        return _quadrature(lambda u: function(low + u), bounded=False)
    if type(low) is float:
        return _quadrature(lambda u: function(high - u), bounded=False)
    return times(high - low, _quadrature(lambda u: function(low + (high - low) * u), bounded=True))


def integrate(function: Function, low: Value, high: Value, corners: list[Value]) -> Value:
    """The path is cut at the `corners`, where the integrand may have a peak, a kink or a pole."""
    order = compare(low, high)
    if order == 1:
        return -integrate(function, high, low, corners)
    if order == 0 and Jet not in (type(low), type(high)):
        return 0
    cuts = [low]
    for corner in sorted([0, *corners], key=lambda value: float(primal(value))):
        if compare(cuts[-1], corner) == -1 and compare(corner, high) == -1:
            cuts.append(corner)
    # The nodes come closer to the ends than the working precision can tell.
    with ctx.workprec(max(ctx.prec, 320)):
        return sum(_piece(function, a, b) for a, b in pairwise([*cuts, high]))


def _extrapolated(values: dict[int, Value]) -> Value:
    """The limit of a sequence that is a power series in 1/n, by Richardson's method, or None."""

    def at_infinity(counts: list[int]) -> Value:
        weights = [math.prod(fmpq(n, n - m) for m in counts if m != n) for n in counts]
        return sum(times(weight, values[n]) for weight, n in zip(weights, counts, strict=True))

    counts = [*values]
    best, rough = at_infinity(counts), at_infinity(counts[:-3])
    change, scale = magnitude(best - rough), max(map(magnitude, values.values()))
    return _widened(best, _MARGIN * change) if change <= _CONVERGED * scale else None


def sum_series(term: Callable[[int], Value], horizon: int) -> Value:
    """The sum of `term(k)` for k ≥ 0. Nothing is judged before the `horizon`, where a late peak may lie."""
    partial, sizes, count = [0], list[Value](), FEWEST_SAMPLES
    decay: Value = 0
    while count <= _MAX_TERMS:
        for k in range(len(sizes), count):
            value = times(arb(1), term(k))
            partial.append(partial[-1] + value)
            sizes.append(magnitude(value))
        earlier, last = sum(sizes[count // 2 : 3 * count // 4]), sum(sizes[3 * count // 4 :])
        if count >= horizon and 16 * last <= earlier and last <= _CONVERGED * sum(sizes):
            return _widened(partial[-1], _MARGIN * last)
        before, decay = decay, earlier / last
        if count >= max(horizon, 128):
            # Terms like 1/k decay by 1.41, and diverge unless they cancel.
            drifts = 2 * magnitude(partial[-1] - partial[3 * count // 4]) > last
            if decay < (1.42 if drifts else 1.01) and decay < 1.005 * before:
                raise UndefinedError
            evenly = range(count // 4, count + 1, count // 16)
            if decay > 1.05 and (found := _extrapolated({n: partial[n] for n in evenly})) is not None:
                return found
        count *= 2
    # Terms that decay by 1.6 fall faster than k^(-4/3), so the tail is less than ten of the last stretch.
    if decay > 1.6 and before > 1.6:
        return _widened(partial[-1], 64 * last)
    raise GiveUpError("a series converges too slowly")


class _WanderingError(GiveUpError):
    """The values go up and down, and come no closer."""


def _settled(values: list[Value]) -> Value:
    """The limit of values taken at distances that square from one to the next."""
    first, second, third = (magnitude(b - a) for a, b in pairwise(values))
    noise = _NEGLIGIBLE**2 * (1 + magnitude(values[-1]))
    if third <= noise or (256 * third <= second and second <= first):
        return _widened(values[-1], _MARGIN * third + noise)
    if type(values[-1]) is not Matrix:
        steps = {sign(b - a) for a, b in pairwise(values)}
        if len(steps) == 1 and first <= second <= third and magnitude(values[1]) > 1:
            return steps.pop() * math.inf
        if steps == {-1, 1} and 8 * max(second, third) > 1 + first:
            raise _WanderingError("a limit does not settle numerically")
    raise GiveUpError("a limit does not settle numerically")


def _one_sided(function: Function, point: Value, direction: int, reach: int, whole: bool) -> Value:
    def at(n: Value) -> Value:
        return function(direction * -n if type(point) is float else point + direction * reciprocal(n))

    # Far integers of both parities, since a sequence may be defined nowhere else.
    far = [3 ** (reach << k) + k % 2 for k in range(4)]
    values = [*map(at, far)]
    found = _settled(values)
    # What oscillates may be steady at those, so it must also settle between and beyond them.
    for n in (far[-1] + 1, far[-1] + 2) if whole else (far[-1] + 1, far[-1] * _UNEVEN + _UNEVEN):
        with suppress(UndefinedError):
            _settled([*values[:-1], at(n)])
    return found


def limit(function: Function, point: Value, side: str, whole: bool) -> Value:
    """A two-sided limit at the edge of the function's domain is the limit from within.

    A higher precision looks further out. If `whole`, the variable is an index.
    """
    if type(point) is float:
        side = "-" if point > 0 else "+"
    found, reach = [], min(ctx.prec, 1_024) // 10
    with ctx.workprec(ctx.prec + 64 * reach):
        for direction in {"+": [1], "-": [-1], "": [1, -1]}[side]:
            try:
                with suppress(UndefinedError):
                    found.append(_one_sided(function, point, direction, reach, whole))
            except _WanderingError:
                raise UndefinedError from None
    if not found:
        raise UndefinedError
    return _joined(found[0], found[-1])


def _joined(left: Value, right: Value) -> Value:
    if type(left) is float or type(right) is float:
        agree = left == right
    else:
        agree = all(arb(number).contains(0) for number in numbers(left - right))
    if not agree:
        raise UndefinedError
    return left


def _limit_in_steps_of_four(function: Function, shift: int) -> Value:
    values = {n: times(arb(1), function(n + shift)) for n in range(8, 57, 4)}
    earlier, last = magnitude(values[48] - values[40]), magnitude(values[56] - values[48])
    if 16 * last <= earlier and last <= _CONVERGED * magnitude(values[56]):
        return _widened(values[56], _MARGIN * last)
    if (found := _extrapolated(values)) is None:
        raise GiveUpError("a limit converges too slowly")
    return found


def limit_of_sequence(function: Function) -> Value:
    """For a term whose cost grows with n, such as a sum to n."""
    return reduce(_joined, (_limit_in_steps_of_four(function, shift) for shift in range(4)))
