"""Integrals, series and limits of Python functions, as balls that surely hold them.

Each function is called on a `Formula`. Arb integrates that wherever it is finite, and an `Expansion` bounds
what lies towards infinity or next to a singular point. Where there is no bound, there is no value.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import acb, arb, ctx, fmpq

from derivations.evaluate.numbers.boxes import TOLERANCE, OnBoxes
from derivations.evaluate.numbers.expansions import UNBOUNDED, Expansion, expand
from derivations.evaluate.numbers.formulas import Formula, polynomials, refuse, steps
from derivations.evaluate.numbers.growth import Ray, power_of_t, product
from derivations.evaluate.numbers.jets import Jet, Value, componentwise
from derivations.evaluate.numbers.matrices import each, numbers, times
from derivations.evaluate.numbers.scalars import EXACT, HALF, compare, sign, whole_power
from derivations.evaluate.numbers.signals import DivergentError, NoValueError, UndefinedError

Function = Callable[[Value], Value]
Spend = Callable[[int], None]
_BITS, _MAX_WORK, _COST_OF_EXPANDING = 128, 300_000, 150
_DIVERGES = "an integral, a series or a limit has no value"
_STARTS_OF_SERIES, _STARTS_OF_INTEGRALS = (16, 64, 256, 1_024), (4**2, 4**3, 4**4, 4**6, 4**9, 4**12)
_START_OF_LIMITS = arb(2) ** 100_000


def traced(function: Function, argument: Value) -> Value:
    try:
        return function(argument)
    except NoValueError:
        refuse()


def _each_number(function: Function, value: Value) -> Value:
    return each(partial(componentwise, function), value)


def _expanded(formula: Value, variable: Formula, value: Expansion, spend: Spend) -> Expansion:
    spend(_COST_OF_EXPANDING * len(steps(formula)))
    return expand(formula, variable, value)


def _t(ray: Ray, exponent: int = 1) -> Expansion:
    return Expansion(ray, {power_of_t(exponent): 1})


def _tail(summand: Expansion) -> arb:
    with suppress(*UNBOUNDED):
        return summand.total()
    if summand.ray.trend(product(summand.factored()[1], power_of_t(1))) >= 0:
        raise DivergentError(_DIVERGES)
    return refuse()


def _earliest(tails: Callable[[int], Value], starts: Iterable[int]) -> tuple[int, Value]:
    """The first start from which the tails are known closely, or else the last with any bound."""
    found = None
    for start in starts:
        with suppress(*UNBOUNDED, UndefinedError):
            found = start, tails(start)
            if all(arb(number).rad() < TOLERANCE for number in numbers(found[1])):
                break
    return found or refuse()


class _Integrand:
    def __init__(self, formula: Formula, variable: Formula, spend: Spend) -> None:
        self.formula, self.variable, self.spend = formula, variable, spend
        self.on_boxes = OnBoxes(formula, variable)
        self.on_boxes.allowance = _MAX_WORK

    def _regular(self, low: Value, high: Value) -> arb:
        self.on_boxes.work = 0
        with ctx.workprec(_BITS):
            found = self.on_boxes.integral(low, high)
        self.spend(self.on_boxes.work)
        return found.real if found.is_finite() else refuse()

    def _towards(self, origin: Value, step: Value, exponent: int) -> arb:
        """Along x = origin + step·tᵉ for t ≥ 1: to infinity if the exponent is 1, and to the origin if -1."""

        def tail(start: int) -> arb:
            ray = Ray(start)
            inner = _expanded(self.formula, self.variable, _t(ray, exponent) * step + origin, self.spend)
            return _tail(inner * _t(ray, exponent - 1) * (step * exponent))

        start, rest = _earliest(tail, _STARTS_OF_INTEGRALS)
        cuts = [origin + step * fmpq(4) ** (k * exponent) for k in range(start.bit_length() // 2 + 1)]
        return sum(self._regular(a, b) for a, b in pairwise(cuts)) + rest

    def _from(self, inside: Value, end: Value, step: Value) -> arb:
        """From a point inside to an end, which lies in the direction of `step` and further away."""
        if type(end) is float:
            return self._regular(inside, inside + step) + self._towards(inside, step, 1)
        self.on_boxes.work = 0
        if self.on_boxes(acb(arb(end) + arb(0, TOLERANCE)), False).is_finite():
            return self._regular(inside, end)
        return self._regular(inside, end - step) + self._towards(end, -step, -1)

    def over(self, low: Value, high: Value) -> arb:
        is_finite, step = float not in (type(low), type(high)), fmpq(1)
        inside = (low + high) * HALF if is_finite else low + 1 if type(high) is float else high - 1
        while is_finite and not 2 * step <= high - low:
            step = step * HALF if step > TOLERANCE else refuse()
        return self._from(inside, high, step) - self._from(inside, low, -step)


def integral_of(value: Value, variable: Formula, cuts: list[Value], spend: Spend) -> Value:
    """Of a value that holds `variable`, along a rising path. A polynomial is integrated exactly."""
    low, high = cuts[0], cuts[-1]

    def of_number(number: Value) -> Value:
        spend(4 * len(steps(number)))
        varies = type(number) is Formula and variable in number.variables
        if (coefficients := polynomials(number, variable).get(number) if varies else [number]) is None:
            if number.variables != {variable}:
                is_finite = float not in (type(low), type(high))
                return Formula("integral", number, variable, low, high) if is_finite else refuse()
            integrand = _Integrand(number, variable, spend)
            return sum(integrand.over(a, b) for a, b in pairwise(cuts))
        if float in (type(low), type(high)):
            return 0 if all(coefficient == 0 for coefficient in coefficients) else refuse()
        return sum(
            coefficient * fmpq(1, k) * (whole_power(high, k) - whole_power(low, k))
            for k, coefficient in enumerate(coefficients, 1)
        )

    return _each_number(of_number, value)


def integrate(function: Function, low: Value, high: Value, corners: list[Value], spend: Spend) -> Value:
    """The integrand may be singular at the ends, at 0 and at those `corners` that are exact."""
    x = Formula("variable")
    if not {type(low), type(high)}.isdisjoint((Jet, Formula)):
        # Ends that vary move into the integrand.
        if float in (type(low), type(high)):
            end, far, way = (low, high, 1) if type(high) is float else (high, low, -1)
            return times(way, integrate(lambda u: function(end + u), 0, far, [], spend))
        return integral_of(times(high - low, traced(function, low + (high - low) * x)), x, [0, 1], spend)
    if (order := compare(low, high)) != -1:
        return -integrate(function, high, low, corners, spend) if order else 0 if order == 0 else refuse()
    exact = sorted({0, *(corner for corner in corners if type(corner) in EXACT)})
    inner = [corner for corner in exact if compare(low, corner) == -1 == compare(corner, high)]
    return integral_of(traced(function, x), x, [low, *inner, high], spend)


def sum_series(term: Callable[[Value], Value], spend: Spend) -> Value:
    """The sum of `term(k)` for k ≥ 0. Where the terms alternate, they are summed in pairs."""
    k = Formula("variable")

    def tails(summand: Value, start: int) -> Value:
        t = _t(Ray(start, whole=True))
        return _each_number(lambda number: _tail(_expanded(number, k, t, spend)), summand)

    def in_pairs(start: int) -> Value:
        even, odd = traced(term, 2 * k), traced(term, 2 * k + 1)
        t = _t(Ray(start // 2 + 8, whole=True))
        if not all(_expanded(number, k, t, spend).limit() == 0 for number in numbers(even)):
            refuse()
        return tails(even + odd, start // 2 + 8) + sum(map(term, range(start, start + 16)))

    def from_start(start: int) -> Value:
        with suppress(*UNBOUNDED):
            return tails(traced(term, k), start)
        return in_pairs(start)

    start, rest = _earliest(from_start, _STARTS_OF_SERIES)
    return sum(times(arb(1), term(index)) for index in range(start)) + rest


def _limit_of(number: Value, x: Formula, approaches: list[Expansion], spend: Spend) -> Value:
    found = []
    for approach in approaches:
        with suppress(UndefinedError):
            found.append(_expanded(number, x, approach, spend).limit())
    if not found:
        refuse()
    # Balls that overlap do not show that two one-sided limits are equal, but neither is far from the other.
    if order := compare(found[0], found[-1]):
        raise DivergentError(_DIVERGES)
    return found[0] if order == 0 else arb(found[0]).union(arb(found[-1]))


def limit(function: Function, point: Value, side: str, spend: Spend) -> Value:
    """A two-sided limit at the edge of the function's domain is the limit from within."""
    x, ray = Formula("variable"), Ray(_START_OF_LIMITS)
    if type(point) in (Jet, Formula):
        refuse()
    if type(point) is float:
        approaches = [_t(ray) * sign(point)]
    else:
        approaches = [_t(ray, -1) * way + point for way in {"+": [1], "-": [-1], "": [1, -1]}[side]]
    # The derivative of a limit need not be the limit of the derivatives.
    return each(
        lambda item: refuse() if type(item) is Jet else _limit_of(item, x, approaches, spend),
        traced(function, x),
    )
