"""Numbers, sums, products, powers and the known functions of scalars."""

import math
from collections.abc import Callable
from functools import partial, reduce
from itertools import repeat

from flint import arb

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import blaming
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.numbers import special
from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import (
    each,
    pairwise,
)
from derivations.evaluate.numbers.scalars import (
    power,
    rational,
    whole_power,
)
from derivations.evaluate.points.point import Closure
from derivations.terms.build import (
    MINUS_INFINITY,
)
from derivations.terms.nodes import (
    Add,
    Const,
    Fn,
    Mul,
    Num,
    Pow,
)
from derivations.terms.shapes import shape_of

_HAS_THRESHOLD = {"abs", "sign", "max", "min"}
_CONSTANTS: dict[str, Closure] = {"pi": arb.pi, "infinity": lambda: math.inf}


@hooks.evaluates(Num)
def _number(compiler: Compiler, term: Num, scope: Scope) -> Closure:
    return repeat(rational(term.value)).__next__


@hooks.evaluates(Const, *_CONSTANTS)
def _constant(compiler: Compiler, term: Const, scope: Scope) -> Closure:
    return _CONSTANTS[term.name]


@hooks.evaluates(Add)
def _sum(compiler: Compiler, term: Add, scope: Scope) -> Closure:
    match [compiler.compile(arg, scope) for arg in term.args]:
        case [a, b]:
            return lambda: a() + b()
        case [a, b, c]:
            return lambda: a() + b() + c()
        case parts:
            return lambda: sum([part() for part in parts])


@hooks.evaluates(Mul)
def _product(compiler: Compiler, term: Mul, scope: Scope) -> Closure:
    if term is MINUS_INFINITY:
        return lambda: -math.inf
    parts = [compiler.compile(arg, scope) for arg in term.args]
    match parts:
        case [a, b]:
            return lambda: a() * b()
        case [a, b, c]:
            return lambda: a() * b() * c()
    return lambda: math.prod([part() for part in parts])


@hooks.evaluates(Pow)
def _power(compiler: Compiler, term: Pow, scope: Scope) -> Closure:
    base, exponent = compiler.compile(term.base, scope), compiler.compile(term.exponent, scope)
    is_whole = isinstance(term.exponent, Num) and term.exponent.value.denominator == 1
    return blaming(term, whole_power if is_whole else power, base, exponent)


def _noting_gap(compiler: Compiler, function: Callable[..., Value], *values: Value) -> Value:
    compiler.point.gaps.append(values[0] - sum(values[1:]))
    return function(*values)


@hooks.evaluates(Fn)
def _function(compiler: Compiler, term: Fn, scope: Scope) -> Closure:
    name, args = term.name, [compiler.compile(arg, scope) for arg in term.args]
    function: Callable[..., Value] | None = special.UNARY.get(name) or special.BINARY.get(name)
    if function is None:
        return out_of_reach(f"the function {name} is not evaluated")
    if name in _HAS_THRESHOLD:
        function = partial(_noting_gap, compiler, function)
    if any(map(shape_of, term.args)):
        function = partial(each if name in special.UNARY else pairwise, function)
    if name in special.UNARY:
        return blaming(term, function, args[0])
    return reduce(partial(blaming, term, function), args)
