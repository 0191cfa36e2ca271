"""Matrix notation as index notation, so that one compiler and one interpreter serve both."""

from itertools import pairwise

from derivations.arrays.layout.indices import new_index
from derivations.terms.build import HALF, ONE, TWO, fn, mul, summed
from derivations.terms.fields.complex_numbers import OWN, mentions_complex
from derivations.terms.nodes import (
    ELEMENTWISE,
    Add,
    Big,
    Call,
    Cases,
    Entry,
    Fn,
    Identity,
    Mul,
    Num,
    Pow,
    Sym,
    Table,
    Term,
)
from derivations.terms.shapes import shape_of, sides
from derivations.terms.traverse import map_children, substitute


def index_along(size: Term) -> Term:
    return ONE if size is ONE else new_index()


def entry(term: Term, row: Term = ONE, column: Term = ONE) -> Term:
    """The entry of a matrix, or a scalar itself.

    Matrices remain only where they are needed whole: as symbols, and in calls, inverses and blocks.
    """
    if not shape_of(term):
        row = column = ONE
    match term:
        case Entry(matrix, at_row, at_column):
            return entry(matrix, entry(at_row), entry(at_column))
        case Mul(factors):
            return _product(factors, row, column)
        case Pow(Fn("norm", (matrix,)), exponent) if exponent is TWO:
            return _sum_of_squares(matrix)
        case Pow(base, Num(times)) if shape_of(base) and times in (1, 2, 3):
            return _product((base,) * int(times), row, column)
        case Identity():
            return fn("delta", row, column)
        case Table(at_row, at_column, body):
            return entry(substitute(body, {at_row: row, at_column: column}))
        case Big(op, var, domain, where, body):
            index = new_index()
            where, body = substitute(where, {var: index}), substitute(body, {var: index})
            return Big(op, index, entry(domain), entry(where), entry(body, row, column))
        case Fn():
            return _function(term, row, column)
        case Call() if not shape_of(term):
            return term
        case Add() | Cases():
            return map_children(term, lambda part: entry(part, row, column))
    return Entry(term, row, column) if shape_of(term) else map_children(term, entry)


def _function(term: Fn, row: Term, column: Term) -> Term:
    first = term.args[0]
    match term.name:
        case "transpose":
            return entry(first, column, row)
        case "tr":
            index = index_along(sides(first)[0])
            return _over(index, sides(first)[0], entry(first, index, index))
        case "norm":
            return Pow(_sum_of_squares(first), HALF)
        case "diag":
            along = (row, ONE) if sides(first)[1] is ONE else (ONE, row)
            return mul(fn("delta", row, column), entry(first, *along))
        case "diagonal":
            return entry(first, row, row)
        case "hadamard":
            return mul(*(entry(factor, row, column) for factor in term.args))
        case "det":
            return term if shape_of(first) else entry(first)
        case name if name in ELEMENTWISE or name in ("max", "min", *OWN) or not shape_of(term):
            return map_children(term, lambda part: entry(part, row, column))
    return Entry(term, row, column)


def _over(index: Term, size: Term, body: Term) -> Term:
    return summed(index, ONE, size, body) if isinstance(index, Sym) else body


def _sum_of_squares(matrix: Term) -> Term:
    rows, columns = sides(matrix)
    row, column = index_along(rows), index_along(columns)
    each = fn("abs", entry(matrix, row, column)) if mentions_complex(matrix) else entry(matrix, row, column)
    return _over(row, rows, _over(column, columns, Pow(each, TWO)))


def _product(factors: tuple[Term, ...], row: Term, column: Term) -> Term:
    """A run of factors that is 1×1 is a scalar, wherever it stands."""
    scalars = [entry(factor) for factor in factors if not shape_of(factor)]
    runs: list[list[Term]] = []
    for factor in filter(shape_of, factors):
        if runs and sides(runs[-1][-1])[1] is sides(factor)[0]:
            runs[-1].append(factor)
        else:
            runs.append([factor])
        if sides(runs[-1][0])[0] is ONE and sides(factor)[1] is ONE:
            scalars.append(_chain(runs.pop(), ONE, ONE))
    return mul(*scalars, *(_chain(run, row, column) for run in runs))


def _chain(matrices: list[Term], row: Term, column: Term) -> Term:
    sizes = [sides(matrix)[0] for matrix in matrices[1:]]
    links = [index_along(size) for size in sizes]
    body = mul(*(entry(m, *at) for m, at in zip(matrices, pairwise([row, *links, column]), strict=True)))
    for link, size in zip(links, sizes, strict=True):
        body = _over(link, size, body)
    return body
