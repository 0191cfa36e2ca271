"""Dual numbers. They nest, which gives derivatives of any order."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import Any

Value = Any
"""An int, fmpq, arb, `Jet` or `Formula`; where it says so, also a matrix, a set or an infinite float."""

new_tag = count(1).__next__


class Jet:
    """`value` + `slope`·ε, where ε² = 0. The two parts only hold jets with a lower tag."""

    __slots__ = ("slope", "tag", "value")

    def __init__(self, tag: int, value: Value, slope: Value) -> None:
        self.tag, self.value, self.slope = tag, value, slope

    def __add__(self, other: Value) -> Jet:
        if type(other) is not Jet or other.tag < self.tag:
            return Jet(self.tag, self.value + other, self.slope)
        if other.tag > self.tag:
            return other + self
        return Jet(self.tag, self.value + other.value, self.slope + other.slope)

    def __mul__(self, other: Value) -> Jet:
        if type(other) is not Jet or other.tag < self.tag:
            return Jet(self.tag, self.value * other, self.slope * other)
        if other.tag > self.tag:
            return other * self
        return Jet(self.tag, self.value * other.value, self.value * other.slope + self.slope * other.value)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Jet:
        return Jet(self.tag, -self.value, -self.slope)

    def __sub__(self, other: Value) -> Jet:
        return self + -other

    def __rsub__(self, other: Value) -> Jet:
        return -self + other


def primal(value: Value) -> Value:
    while type(value) is Jet:
        value = value.value
    return value


def split(value: Value, tag: int) -> tuple[Value, Value]:
    """The value and the slope along `tag`, which must be the highest tag in use."""
    return (value.value, value.slope) if type(value) is Jet and value.tag == tag else (value, 0)


def coefficients(value: Value) -> list[Value]:
    return coefficients(value.value) + coefficients(value.slope) if type(value) is Jet else [value]


def componentwise(function: Callable[[Value], Value], value: Value) -> Value:
    if type(value) is not Jet:
        return function(value)
    return Jet(value.tag, componentwise(function, value.value), componentwise(function, value.slope))
