"""Derivatives, by dual numbers, and their values at a point."""

from functools import partial

from derivations.evaluate import hooks
from derivations.evaluate.closures.binding import moving
from derivations.evaluate.closures.compiler import Compiler, Scope, out_of_reach
from derivations.evaluate.numbers import matrices
from derivations.evaluate.numbers.scalars import integer
from derivations.evaluate.points.point import Closure
from derivations.terms.nodes import At, Derivative, Entry, Sym


@hooks.evaluates(At)
def _at(compiler: Compiler, term: At, scope: Scope) -> Closure:
    function, value = moving(compiler, term.var, term.body, scope), compiler.compile(term.value, scope)
    return lambda: function(value())


@hooks.evaluates(Derivative)
def _derivative(compiler: Compiler, term: Derivative, scope: Scope) -> Closure:
    var = term.by.matrix if isinstance(term.by, Entry) else term.by
    if not isinstance(var, Sym):
        return out_of_reach("a derivative by an expression is not evaluated")
    function = partial(compiler.point.differentiating, moving(compiler, var, term.body, scope))
    at = compiler.compile(var, scope)
    if isinstance(term.by, Entry):
        row, column = compiler.compile(term.by.row, scope), compiler.compile(term.by.column, scope)
        return lambda: matrices.slope_along(function, at(), integer(row()), integer(column()))
    return lambda: matrices.differentiate(function, at())
