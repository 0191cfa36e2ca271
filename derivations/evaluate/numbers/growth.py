"""Orders of growth in t, with bounds that hold for every t from a given start on.

An order is exp Σ rate·scale(t). The scale (p, q) is tᵖ·logᵠ t, except that (0, 0) is log log t. So a power of
t has the scale (0, 1), and 2ᵗ has the scale (1, 0) with the rate log 2.
"""

from fractions import Fraction
from functools import cache

from flint import arb

from derivations.evaluate.numbers.formulas import refuse
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.scalars import EXACT, HALF, rational, sign

Scale = tuple[Value, Value]
Order = tuple[tuple[tuple[Scale, int], Value], ...]
"""Exact multiples of the constants of a `Ray`, by scale and by number, so that equal rates cancel."""

CONSTANT: Order = ()
LOG, LOG_LOG, LINEAR = (0, 1), (0, 0), (1, 0)


def product(first: Order, second: Order) -> Order:
    if not first or not second:
        return first or second
    merged = dict(first)
    for key, multiple in second:
        merged[key] = merged.get(key, 0) + multiple
    return tuple(sorted((item for item in merged.items() if item[1]), reverse=True))


def quotient(first: Order, second: Order) -> Order:
    return product(first, tuple((key, -multiple) for key, multiple in second))


def power_of_t(exponent: Value, of_log: Value = 0) -> Order:
    return tuple(((scale, 0), rate) for scale, rate in ((LOG, exponent), (LOG_LOG, of_log)) if rate)


def as_scale(order: Order) -> Scale | None:
    """The scale that equals a growing order, if there is one."""
    rates = dict(order)
    scale = rates.pop((LOG, 0), 0), rates.pop((LOG_LOG, 0), 0)
    return scale if not rates and min(scale) >= 0 else None


class Ray:
    """All t from `start` on, which is at least 16. If `whole`, only the integers."""

    def __init__(self, start: Value, whole: bool = False) -> None:
        self.start, self.whole = arb(start), whole
        self._log = self.start.log()
        self._constants: list[Value] = [1]
        self.rates, self.supremum = cache(self._rates), cache(self._supremum)

    def order(self, scale: Scale, rate: Value) -> Order:
        if type(rate) in EXACT:
            return (((scale, 0), rate),) if rate else CONSTANT
        self._constants.append(rate)
        return (((scale, len(self._constants) - 1), 1),)

    def power(self, order: Order, exponent: Value) -> Order:
        if type(exponent) in EXACT:
            return tuple((key, multiple * exponent) for key, multiple in order)
        return tuple(item for scale, rate in self.rates(order) for item in self.order(scale, rate * exponent))

    def _rates(self, order: Order) -> list[tuple[Scale, Value]]:
        """The fastest scale first."""
        rates: dict[Scale, Value] = {}
        for (scale, constant), multiple in order:
            rates[scale] = rates.get(scale, 0) + multiple * self._constants[constant]
        return [*rates.items()]

    def trend(self, order: Order) -> int:
        """1 if it tends to infinity, and -1 if it tends to 0."""
        return sign(self.rates(order)[0][1]) if order else 0

    def fastest_first(self, orders: list[Order]) -> list[Order]:
        """Roughly. No bound depends on it."""
        rates = {order: dict(self.rates(order)) for order in orders}
        scales = sorted({scale for found in rates.values() for scale in found}, reverse=True)
        return sorted(orders, key=lambda order: [-float(rates[order].get(scale, 0)) for scale in scales])

    def _at_start(self, scale: Scale) -> arb:
        return self._log.log() if scale == LOG_LOG else self.start ** scale[0] * self._log ** scale[1]

    def _ratio(self, slow: Scale, fast: Scale) -> arb:
        """The supremum of one scale over a faster one."""
        if slow == LOG_LOG:
            return self._log.log() / self._log * (self._ratio(LOG, fast) if fast >= LOG else refuse())
        p, q = slow[0] - fast[0], slow[1] - fast[1]
        peak = self._log.max(arb(q) / -p) if q > 0 else self._log
        return (p * peak).exp() * peak**q

    def _supremum(self, order: Order) -> arb:
        if not order:
            return arb(1)
        (fast, rate), *others = self.rates(order)
        rate += sum(arb(other).upper() * self._ratio(slow, fast) for slow, other in others if not other < 0)
        return (rate * self._at_start(fast)).exp().upper() if rate < 0 else refuse()

    def _total_of_power(self, decay: Value) -> arb:
        if not decay > 1:
            refuse()
        return arb(decay).zeta(self.start) if self.whole else self.start ** (1 - decay) / (decay - 1)

    def total(self, order: Order) -> arb:
        """A ball around its sum or integral over the ray."""
        (scale, rate), *others = self.rates(order) or refuse()
        if scale == LOG and not others:
            return self._total_of_power(-rate)
        decay = 2 if scale > LOG else (1 - rational(Fraction(float(rate)))) * HALF
        return arb(
            0, (self.supremum(product(order, power_of_t(decay))) * self._total_of_power(decay)).upper()
        )
