"""Matrices made from a formula for their entries."""

from collections.abc import Callable
from functools import wraps

from derivations.kernel.core.polynomials import Poly
from derivations.kernel.core.scope import Scope
from derivations.terms.build import fn
from derivations.terms.nodes import Fn, Shape, Table, Term
from derivations.terms.shapes import entry_of, shape_of


def table(scope: Scope, shape: Shape, entry: Callable[[Term, Term], Term]) -> Poly:
    row, column = scope.fresh(2)
    return scope.normal(Table(row, column, entry(row, column), shape))


def entrywise(lower: Callable[[Scope, Fn], Poly]) -> Callable[[Scope, Fn], Poly]:
    """Let a function of scalars act on each entry of matrices."""

    @wraps(lower)
    def lifted(scope: Scope, term: Fn) -> Poly:
        if (shape := shape_of(term)) is None:
            return lower(scope, term)
        return table(scope, shape, lambda i, j: fn(term.name, *(entry_of(arg, i, j) for arg in term.args)))

    return lifted
