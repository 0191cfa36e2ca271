"""A number that stands for all values of a variable, and records what is done to it.

Passing one through a closure yields a plain formula of scalars: definitions are unfolded, finite sums written
out and derivatives taken. That is what can be bounded over an interval, or towards infinity.
"""

from __future__ import annotations

from functools import reduce
from itertools import zip_longest
from typing import Any, NoReturn

from flint import arb, fmpq

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.signals import UnboundedError

_MAX_DEGREE = 40


def refuse(*_: object) -> NoReturn:
    raise UnboundedError("no rigorous bound was found")


class Formula:
    """`op` is a function's name, or one of these.

    - `variable`. Its one argument, if any, is where a step function is read in its place.
    - `add`, `mul`, `power`, and `whole`, which is a power by an int.
    - `test`: 1 if the sign of the first argument is among the second, and else 0.
    - `choose`: the second argument where the first is 1, and the third where it is 0.
    - `integral`: of the first argument, by the second, between the other two, which are numbers.
    - `undefined`.
    """

    __slots__ = ("args", "op", "variables")

    def __init__(self, op: str, *args: Any) -> None:
        self.op, self.args = op, args
        inner = (arg.variables for arg in args if type(arg) is Formula)
        self.variables: frozenset[Formula] = frozenset([self] if op == "variable" else []).union(*inner)
        if op == "integral":
            self.variables -= {args[1]}

    def __add__(self, other: Value) -> Value:
        if type(other) not in _SCALARS:
            return NotImplemented
        return self if other == 0 else Formula("add", self, other)

    def __mul__(self, other: Value) -> Value:
        if type(other) not in _SCALARS:
            return NotImplemented
        return 0 if other == 0 else self if other == 1 else Formula("mul", self, other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Value:
        return self * -1

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other

    def __abs__(self) -> Formula:
        return Formula("abs", self)

    # Code that branches on a value would record only one branch.
    __bool__ = __lt__ = __le__ = __gt__ = __ge__ = __float__ = refuse


_SCALARS = (int, fmpq, arb, Formula)
UNDEFINED = Formula("undefined")


def steps(formula: Formula) -> list[Formula]:
    """Each node once, after its arguments."""
    found: dict[Formula, None] = {}

    def visit(node: Value) -> None:
        if type(node) is Formula and node not in found:
            for arg in node.args:
                visit(arg)
            found[node] = None

    visit(formula)
    return [*found]


def _convolved(left: list[Value], right: list[Value]) -> list[Value]:
    product: list[Value] = [0] * (len(left) + len(right) - 1)
    for j, a in enumerate(left):
        for k, b in enumerate(right):
            product[j + k] += a * b
    return product


def polynomials(value: Value, variable: Formula) -> dict[Formula, list[Value]]:
    """The coefficients, from the constant up, of each node that is a polynomial in `variable`.

    They may hold other variables.
    """
    found: dict[Formula, list[Value]] = {variable: [0, 1]}
    for node in steps(value):
        args = [
            found.get(arg) if type(arg) is Formula and variable in arg.variables else [arg]
            for arg in node.args
        ]
        if variable not in node.variables or node.op not in ("add", "mul", "whole") or None in args:
            continue
        first, second = filter(None, args)
        if node.op == "add":
            found[node] = [a + b for a, b in zip_longest(first, second, fillvalue=0)]
        elif node.op == "mul" and len(first) + len(second) < _MAX_DEGREE:
            found[node] = _convolved(first, second)
        elif node.op == "whole" and 0 < second[0] * (len(first) - 1) < _MAX_DEGREE:
            found[node] = reduce(_convolved, [first] * second[0])
    return found


def home(value: Value) -> Value:
    """Where a step function is read."""
    return value.args[0] if type(value) is Formula and value.op == "variable" and value.args else value
