"""Closures for arithmetic, known functions, explicit matrices and sets."""

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import repeat
from typing import Any

from flint import arb

from derivations.evaluate.closures.compiler import Compiler, Extension, Scope, out_of_reach
from derivations.evaluate.numbers import matrices, special
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import Matrix, each, pairwise, rows_of
from derivations.evaluate.numbers.scalars import power, rational, whole, whole_power
from derivations.evaluate.numbers.signals import GiveUpError, UndefinedError
from derivations.evaluate.points.point import Closure
from derivations.terms.build import MINUS_INFINITY, TWO
from derivations.terms.nodes import (
    Add,
    Blocks,
    Const,
    Finite,
    Fn,
    Identity,
    Interval,
    Mul,
    Num,
    Pow,
    Range,
    Term,
)
from derivations.terms.shapes import block_sizes, shape_of

_CONSTANTS: dict[str, Closure] = {
    "pi": arb.pi,
    "infinity": lambda: math.inf,
    "integers": lambda: slice(-math.inf, math.inf),
    "reals": lambda: slice(-math.inf, math.inf),
}
_HAS_THRESHOLD = {"abs", "sign", "max", "min"}


def _blaming(culprit: Term, function: Callable[..., Value], *args: Closure) -> Closure:
    """Apply a partial function of one or two arguments, and name the term at fault where it has no value."""
    first, second = args[0], args[1] if args[1:] else None

    def apply() -> Value:
        x, y = first(), second and second()
        try:
            return function(x) if y is None else function(x, y)
        except UndefinedError as error:
            error.culprit = culprit
            raise

    return apply


def _sum(compiler: Compiler, term: Add, scope: Scope) -> Closure:
    match [compiler.compile(arg, scope) for arg in term.args]:
        case [a, b]:
            return lambda: a() + b()
        case [a, b, c]:
            return lambda: a() + b() + c()
        case parts:
            return lambda: sum([part() for part in parts])


def _product(compiler: Compiler, term: Mul, scope: Scope) -> Closure:
    if term is MINUS_INFINITY:
        return lambda: -math.inf
    parts, spend = [compiler.compile(arg, scope) for arg in term.args], compiler.point.spend
    if any(map(shape_of, term.args)):
        return lambda: matrices.product([part() for part in parts], spend)
    match parts:
        case [a, b]:
            return lambda: a() * b()
        case [a, b, c]:
            return lambda: a() * b() * c()
    return lambda: math.prod([part() for part in parts])


def _matrix_power(compiler: Compiler, base: Value, exponent: Value) -> Value:
    if type(base) is not Matrix:
        return power(base, exponent)
    if whole(exponent) is None and whole(2 * exponent) is not None:
        compiler.point.spend(len(base.rows) ** 3 * 60)
        base, exponent = matrices.matrix_root(base), 2 * exponent
    if (count := whole(exponent)) is None:
        raise GiveUpError("a power of a matrix is not evaluated")
    compiler.point.spend(len(base.rows) ** 3 * (2 + count.bit_length()))
    return matrices.matrix_power(base, count)


def _power(compiler: Compiler, term: Pow, scope: Scope) -> Closure:
    match term.base:
        case Fn("norm", (inner,)) if term.exponent is TWO:
            # This stays exact, and has a derivative at zero.
            vector = compiler.compile(inner, scope)
            return lambda: matrices.squared_norm(vector())
    base, exponent = compiler.compile(term.base, scope), compiler.compile(term.exponent, scope)
    if shape_of(term.base):
        return _blaming(term, partial(_matrix_power, compiler), base, exponent)
    is_whole = isinstance(term.exponent, Num) and term.exponent.value.denominator == 1
    return _blaming(term, whole_power if is_whole else power, base, exponent)


def _of_matrices(compiler: Compiler, name: str, *values: Value) -> Value:
    factors = values if name == "kron" else values[:1]
    count = math.prod(len(matrices.entries(value)) for value in factors)
    compiler.point.spend(count * (len(rows_of(values[0])) if name == "det" else 1))
    return matrices.OF_MATRICES[name](*values)


def _noting_gap(compiler: Compiler, function: Callable[..., Value], *values: Value) -> Value:
    compiler.point.gaps.append(values[0] - sum(values[1:]))
    return function(*values)


def _function(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    name, args = term.name, [compiler.compile(arg, scope) for arg in term.args]
    if name in matrices.OF_MATRICES:
        return _blaming(term, partial(_of_matrices, compiler, name), *args)
    function: Callable[..., Value] | None = special.UNARY.get(name) or special.BINARY.get(name)
    if function is None:
        return out_of_reach(f"the function {name} is not evaluated")
    if name in _HAS_THRESHOLD:
        function = partial(_noting_gap, compiler, function)
    if any(map(shape_of, term.args)):
        function = partial(each if name in special.UNARY else pairwise, function)
    if name in special.UNARY:
        return _blaming(term, function, args[0])
    return reduce(partial(_blaming, term, function), args)


def _identity(compiler: Compiler, term: Identity, scope: Scope) -> Closure:
    count = compiler.compile(term.size, scope)
    return lambda: compiler.table(count(), count(), lambda r, c: int(r == c))


def _blocks(compiler: Compiler, term: Blocks, scope: Scope) -> Closure:
    heights, widths = ([compiler.compile(side, scope) for side in sides] for sides in block_sizes(term))
    blocks = [[compiler.compile(block, scope) for block in row] for row in term.rows]

    def assemble() -> Value:
        rows = []
        for row, height in zip(blocks, heights, strict=True):
            parts = [
                compiler.rows(block(), height(), width()) for block, width in zip(row, widths, strict=True)
            ]
            rows += [[item for piece in pieces for item in piece] for pieces in zip(*parts, strict=True)]
        return matrices.matrix(rows)

    return assemble


def _span(compiler: Compiler, term: Range | Interval, scope: Scope) -> Closure:
    """A range or an interval is a slice, and any other set a tuple."""
    low, high = compiler.compile(term.low, scope), compiler.compile(term.high, scope)
    return lambda: slice(low(), high())


def _finite(compiler: Compiler, term: Finite, scope: Scope) -> Closure:
    members = [compiler.compile(item, scope) for item in term.items]

    def distinct() -> tuple[Value, ...]:
        values = [member() for member in members]
        return tuple(value for k, value in enumerate(values) if value not in values[:k])

    return distinct


OPERATIONS: dict[Any, Extension] = {
    Num: lambda compiler, term, scope: repeat(rational(term.value)).__next__,
    Const: lambda compiler, term, scope: _CONSTANTS[term.name],
    Add: _sum,
    Mul: _product,
    Pow: _power,
    Fn: _function,
    Identity: _identity,
    Blocks: _blocks,
    Range: _span,
    Interval: _span,
    Finite: _finite,
}
