"""A formula as t grows: a few exact terms, and bounds on the rest that hold on a whole `Ray`."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial, reduce

from flint import arb, fmpq

from derivations.evaluate.numbers import scalars, special
from derivations.evaluate.numbers.formulas import Formula, refuse
from derivations.evaluate.numbers.growth import (
    CONSTANT,
    LINEAR,
    LOG_LOG,
    Order,
    Ray,
    as_scale,
    power_of_t,
    product,
    quotient,
)
from derivations.evaluate.numbers.jets import Jet, Value, new_tag, primal, split
from derivations.evaluate.numbers.scalars import HALF, whole
from derivations.evaluate.numbers.signals import UnboundedError, UndefinedError, UnsureError

Terms = dict[Order, Value]
UNBOUNDED = (UnboundedError, UnsureError)
"""What is raised where no bound is found. One may be found on a ray that starts later."""
_MAX_TERMS, _TAYLOR_ORDER = 7, 5


def _summed(*groups: Terms) -> Terms:
    total: Terms = {}
    for group in groups:
        for order, value in group.items():
            total[order] = total.get(order, 0) + value
    return {order: value for order, value in total.items() if not value == 0}  # noqa: SIM201


def _multiplied(first: Terms, second: Terms) -> Terms:
    return _summed(*({product(m, n): a * b for n, b in second.items()} for m, a in first.items()))


def _sizes(terms: Terms) -> Terms:
    return {order: arb(value).abs_upper() for order, value in terms.items()}


class Expansion:
    """Σ coefficient·order over `terms`, give or take Σ size·order over `errors`."""

    def __init__(self, ray: Ray, terms: Terms, errors: Terms | None = None) -> None:
        self.ray, self.terms, self.errors = ray, _summed(terms), errors or {}
        if len(self.terms) > _MAX_TERMS or self.errors:
            self._shorten()

    def _shorten(self) -> None:
        ray = self.ray
        excess = {order: self.terms.pop(order) for order in ray.fastest_first([*self.terms])[_MAX_TERMS:]}
        self.errors = _summed(self.errors, _sizes(excess))
        if not self.errors:
            return
        top = ray.fastest_first([*self.errors])[0]
        for group in self.errors, self.terms:
            for order in [order for order in group if order != top]:
                with suppress(*UNBOUNDED):
                    if ray.trend(ratio := quotient(order, top)) < 0:
                        self.errors[top] += ray.supremum(ratio) * arb(group[order]).abs_upper()
                        del group[order]
        if len(self.errors) > _MAX_TERMS:
            refuse()

    def of(self, value: Value, order: Order = CONSTANT) -> Expansion:
        return value if type(value) is Expansion else Expansion(self.ray, {order: value})

    def __add__(self, other: Value) -> Expansion:
        other = self.of(other)
        return Expansion(self.ray, _summed(self.terms, other.terms), _summed(self.errors, other.errors))

    def __mul__(self, other: Value) -> Expansion:
        other = self.of(other)
        mixed = _multiplied(self.errors, other.envelope.errors), _multiplied(_sizes(self.terms), other.errors)
        return Expansion(self.ray, _multiplied(self.terms, other.terms), _summed(*mixed))

    def __sub__(self, other: Value) -> Expansion:
        return self + other * -1

    @property
    def envelope(self) -> Expansion:
        """What stands for any function that is at most as large."""
        return Expansion(self.ray, {}, _summed(self.errors, _sizes(self.terms)))

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors

    def bound(self) -> arb:
        sizes = _summed(self.errors, _sizes(self.terms))
        return sum((size * self.ray.supremum(order) for order, size in sizes.items()), arb(0)).upper()

    def factored(self) -> tuple[Value, Order, Expansion]:
        """The leading coefficient and order, and the factor that remains, which lies between 0 and 2."""
        order = self.ray.fastest_first([*self.terms] or refuse())[0]
        leading, others = self.terms[order], {other: c for other, c in self.terms.items() if other != order}
        divisor = self.of(scalars.reciprocal(leading), quotient(CONSTANT, order))
        rest = Expansion(self.ray, others, dict(self.errors)) * divisor
        return (leading, order, rest + 1) if rest.bound() < 1 else refuse()

    def sign(self) -> int:
        return 0 if self.is_zero else scalars.sign(self.factored()[0])

    def total(self) -> arb:
        """Its sum or integral over the ray."""
        spread = sum((size * self.ray.total(order) for order, size in self.errors.items()), arb(0))
        return sum(value * self.ray.total(order) for order, value in self.terms.items()) + arb(
            0, spread.abs_upper()
        )

    def limit(self) -> Value:
        trend = self.ray.trend
        with suppress(UnsureError):
            if all(trend(order) < 0 for order in (*self.errors, *filter(None, self.terms))):
                return self.terms.get(CONSTANT, 0)
        leading, order, _ = self.factored()
        return scalars.sign(leading) * math.inf if trend(order) > 0 else refuse()


def _taylor_coefficients(function: Callable[[Value], Value], at: Value) -> list[Value]:
    tags = [new_tag() for _ in range(_TAYLOR_ORDER)]
    value = function(reduce(lambda inner, tag: Jet(tag, inner, 1), tags, at))
    derivatives = [primal(value)]
    for tag in reversed(tags):
        derivatives.append(primal(value := split(value, tag)[1]))
    return [derivative * fmpq(1, math.factorial(k)) for k, derivative in enumerate(derivatives)]


def _composed(function: Callable[[Value], Value], inner: Expansion) -> Expansion:
    """A smooth function of a bounded expansion, by Taylor's theorem with Lagrange's remainder."""
    centre = inner.terms.get(CONSTANT, 0)
    step = Expansion(inner.ray, {order: c for order, c in inner.terms.items() if order}, dict(inner.errors))
    if step.is_zero:
        return inner.of(function(centre))
    remainder = _taylor_coefficients(function, centre + arb(0, step.bound()))[-1]
    result = inner.of(remainder).envelope
    for coefficient in reversed(_taylor_coefficients(function, centre)[:-1]):
        result = result * step + coefficient
    return result


def _exp(exponent: Expansion) -> Expansion:
    ray = exponent.ray
    large = {order: as_scale(order) for order in exponent.terms if ray.trend(order) > 0}
    if None in large.values() or any(ray.trend(order) > 0 for order in exponent.errors):
        # An exponent that falls at least linearly still gives a bound.
        leading, order, rest = exponent.factored()
        rate = leading * (1 - (rest - 1).bound()) / ray.supremum(quotient(power_of_t(1), order))
        return exponent.of(1, ray.order(LINEAR, rate.upper())).envelope if rate < 0 else refuse()
    orders = [ray.order(scale, exponent.terms[order]) for order, scale in large.items() if scale]
    small = {order: value for order, value in exponent.terms.items() if order not in large}
    bounded = Expansion(ray, small, dict(exponent.errors))
    return _composed(scalars.exp, bounded) * exponent.of(1, reduce(product, orders, CONSTANT))


def _log(inner: Expansion) -> Expansion:
    leading, order, rest = inner.factored()
    constant, rates = scalars.log(leading), dict(inner.ray.rates(order))
    if LOG_LOG in rates:
        refuse()
    large = Expansion(inner.ray, {power_of_t(*scale): rate for scale, rate in rates.items()})
    return large + _composed(scalars.log, rest) + constant


def _constant_power(base: Expansion, exponent: Value) -> Expansion:
    if base.is_zero:
        return base.of(scalars.power(0, exponent))
    if (count := whole(exponent)) is not None and 0 <= count <= _MAX_TERMS:
        return reduce(Expansion.__mul__, [base] * count, base.of(1))
    leading, order, rest = base.factored()
    outside = base.of(scalars.power(leading, exponent), base.ray.power(order, exponent))
    return outside * _composed(lambda x: scalars.power(x, exponent), rest)


def _alternating(exponent: Expansion) -> Expansion:
    """A power of -1."""
    start = whole(exponent.terms.get(CONSTANT, 0))
    step = whole(exponent.terms.get(power_of_t(1), 0))
    is_linear = not exponent.errors and set(exponent.terms) <= {CONSTANT, power_of_t(1)}
    if exponent.ray.whole and is_linear and start is not None and step is not None and step % 2 == 0:
        return exponent.of(-1 if start % 2 else 1)
    if is_linear and None not in (start, step):
        return exponent.of(1).envelope
    if exponent.errors or exponent.ray.whole:
        refuse()
    raise UndefinedError


def _power(base: Expansion, exponent: Expansion) -> Expansion:
    if not exponent.errors and not any(exponent.terms):
        return _constant_power(base, exponent.terms.get(CONSTANT, 0))
    if not (side := base.sign()):
        return base if exponent.sign() > 0 else refuse()
    size = _exp(exponent * _log(base * side))
    return size if side > 0 else size * _alternating(exponent)


def _abs(inner: Expansion) -> Expansion:
    with suppress(*UNBOUNDED):
        return inner * inner.sign()
    return inner.envelope


def _floor(inner: Expansion) -> Expansion:
    with suppress(*UNBOUNDED):
        below = scalars.floor(centre := inner.terms.get(CONSTANT, 0))
        below -= (inner - below).sign() < 0 and centre == below
        if (inner - below).sign() >= 0 and (inner - below - 1).sign() < 0:
            return inner.of(below)
    return inner + inner.of(1).envelope


def _gamma(x: Expansion) -> Expansion:
    """Stirling's series errs by less than its next term."""
    if x.sign() <= 0:
        refuse()
    inverse = _constant_power(x, -1)
    correction = inverse * fmpq(1, 12) + (_constant_power(inverse, 3) * fmpq(1, 360)).envelope
    return _exp((x - HALF) * _log(x) - x + correction) * (2 * arb.pi()).sqrt()


def _tanh(x: Expansion) -> Expansion:
    decay = _exp(x * (-2 * (side := x.sign())))
    return (decay - 1) * _constant_power(decay + 1, -1) * -side


_FAR_OUT: dict[str, Callable[[Expansion], Expansion]] = {
    "sin": lambda x: x.of(1).envelope,
    "cos": lambda x: x.of(1).envelope,
    "sinh": lambda x: (_exp(x) - _exp(x * -1)) * HALF,
    "cosh": lambda x: (_exp(x) + _exp(x * -1)) * HALF,
    "tanh": _tanh,
    "atan": lambda x: (
        x.of(arb.pi() * HALF * x.sign()) - _composed(special.UNARY["atan"], _constant_power(x, -1))
    ),
    "erf": lambda x: _exp(x * x * -1).envelope + x.sign(),
    "gamma": _gamma,
}


def _function(name: str, inner: Expansion) -> Expansion:
    with suppress(*UNBOUNDED):
        return _composed(special.UNARY[name], inner)
    return _FAR_OUT.get(name, refuse)(inner)


_OPERATIONS: dict[str, Callable[..., Expansion]] = {
    "add": Expansion.__add__,
    "mul": Expansion.__mul__,
    "whole": _power,
    "power": _power,
    "exp": _exp,
    "log": _log,
    "abs": _abs,
    "floor": _floor,
}


def expand(formula: Value, variable: Formula, value: Expansion) -> Expansion:
    """The formula with `value` in place of its variable."""
    found = {variable: value}

    def visit(node: Value) -> Expansion:
        if type(node) is not Formula:
            return value.of(node)
        if node not in found:
            found[node] = compute(node.op, *node.args)
        return found[node]

    def compute(op: str, *args: Value) -> Expansion:
        if op == "undefined":
            raise UndefinedError
        if op == "test":
            return value.of(int(visit(args[0]).sign() in args[1]))
        if op == "choose":
            return visit(args[1] if visit(args[0]).sign() else args[2])
        if op in ("variable", "integral"):
            refuse()
        return _OPERATIONS.get(op, partial(_function, op))(*map(visit, args))

    return visit(formula)
