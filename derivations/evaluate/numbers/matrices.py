"""Matrices of any scalars. A 1×1 matrix is always a scalar, and the scalar 0 fits every shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import add, mul, neg

from flint import arb, ctx, fmpq_mat

from derivations.evaluate.numbers.jets import Jet, Value, coefficients, new_tag, split
from derivations.evaluate.numbers.scalars import EXACT, maybe_zero, reciprocal, sign, square_root, tamed
from derivations.evaluate.numbers.signals import GiveUpError, OutsideError, UndefinedError, UnsureError

Rows = list[list[Value]]


class Matrix:
    __slots__ = ("rows",)

    def __init__(self, rows: Rows) -> None:
        self.rows = rows

    def __add__(self, other: Value) -> Value:
        if type(other) is not Matrix and other != 0:
            raise GiveUpError("a scalar is added to a matrix")
        return pairwise(add, self, other)

    __radd__ = __add__

    def __neg__(self) -> Value:
        return each(neg, self)

    def __sub__(self, other: Value) -> Value:
        return self + -other

    def __rsub__(self, other: Value) -> Value:
        return -self + other


def matrix(rows: Rows) -> Value:
    if not rows or not rows[0]:
        raise UndefinedError
    return rows[0][0] if len(rows) == 1 == len(rows[0]) else Matrix(rows)


def tabulate(height: int, width: int, entry_at: Callable[[int, int], Value]) -> Value:
    """Rows and columns count from 1."""
    return matrix([[entry_at(r, c) for c in range(1, width + 1)] for r in range(1, height + 1)])


def identity(size: int) -> Value:
    return tabulate(size, size, lambda r, c: int(r == c))


def rows_of(value: Value) -> Rows:
    return value.rows if type(value) is Matrix else [[value]]


def extent(value: Value) -> tuple[int, int]:
    return (len(value.rows), len(value.rows[0])) if type(value) is Matrix else (1, 1)


def entries(value: Value) -> list[Value]:
    return [item for row in value.rows for item in row] if type(value) is Matrix else [value]


def numbers(value: Value) -> list[Value]:
    """Every number in a value, the slopes of its jets included."""
    return [number for item in entries(value) for number in coefficients(item)]


def entry(value: Value, row: int, column: int) -> Value:
    height, width = extent(value)
    if not (1 <= row <= height and 1 <= column <= width):
        raise OutsideError
    return rows_of(value)[row - 1][column - 1]


def with_entry(value: Value, row: int, column: int, item: Value) -> Value:
    rows = [*rows_of(value)]
    rows[row - 1] = [*rows[row - 1][: column - 1], item, *rows[row - 1][column:]]
    return matrix(rows)


def each(function: Callable[[Value], Value], value: Value) -> Value:
    if type(value) is not Matrix:
        return function(value)
    return Matrix([[*map(function, row)] for row in value.rows])


def pairwise(function: Callable[[Value, Value], Value], left: Value, right: Value) -> Value:
    """Entry by entry. A scalar meets every entry."""
    if type(right) is not Matrix:
        if type(left) is not Matrix:
            return function(left, right)
        return Matrix([[function(item, right) for item in row] for row in left.rows])
    if type(left) is not Matrix:
        return Matrix([[function(left, item) for item in row] for row in right.rows])
    if extent(left) != extent(right):
        raise UndefinedError
    return Matrix([[*map(function, a, b)] for a, b in zip(left.rows, right.rows, strict=True)])


def times(left: Value, right: Value) -> Value:
    if type(left) is not Matrix or type(right) is not Matrix:
        return pairwise(mul, left, right)
    if len(left.rows[0]) != len(right.rows):
        raise UndefinedError
    columns = [*zip(*right.rows, strict=True)]
    return matrix([[sum(map(mul, row, column)) for column in columns] for row in left.rows])


def product(factors: Iterable[Value], spend: Callable[[int], None]) -> Value:
    """A run of factors that is 1×1 is a scalar, wherever it stands."""
    scale, runs = 1, list[Matrix]()
    for factor in factors:
        while type(factor) is Matrix and runs and len(runs[-1].rows[0]) == len(factor.rows):
            spend(len(runs[-1].rows) * len(factor.rows) * len(factor.rows[0]))
            factor = times(runs.pop(), factor)
        if type(factor) is Matrix:
            runs.append(factor)
        else:
            scale = scale * factor
    if len(runs) > 1:
        raise UndefinedError
    return scale if not runs else runs[0] if type(scale) is int and scale == 1 else times(scale, runs[0])


def transpose(value: Value) -> Value:
    return matrix([[*column] for column in zip(*rows_of(value), strict=True)])


def _eliminate(rows: Rows) -> Value:
    """Gauss-Jordan elimination of the leading square, in place. Returns its determinant."""
    result = 1
    for k in range(len(rows)):
        found = next((r for r in range(k, len(rows)) if not maybe_zero(rows[r][k])), None)
        if found is None:
            if all(row[k] == 0 for row in rows[k:]):
                return 0
            raise UnsureError
        rows[k], rows[found] = rows[found], rows[k]
        result = result * (rows[k][k] if found == k else -rows[k][k])
        scale = reciprocal(rows[k][k])
        pivot = rows[k] = [item * scale for item in rows[k]]
        for r, row in enumerate(rows):
            if r != k and row[k] != 0:
                factor = -row[k]
                rows[r] = [a + factor * b for a, b in zip(row, pivot, strict=True)]
    return result


def _is_exact(value: Value) -> bool:
    return all(type(item) in EXACT for item in entries(value))


def determinant(value: Value) -> Value:
    rows = rows_of(value)
    return fmpq_mat(rows).det() if _is_exact(value) else _eliminate([*rows])


def inverse(value: Value) -> Value:
    rows = rows_of(value)
    if _is_exact(value):
        try:
            return matrix(fmpq_mat(rows).inv().tolist())
        except ZeroDivisionError:
            raise UndefinedError from None
    wide = [row + unit for row, unit in zip(rows, rows_of(identity(len(rows))), strict=True)]
    if not sign(_eliminate(wide)):
        raise UndefinedError
    return matrix([row[len(rows) :] for row in wide])


def matrix_power(base: Value, count: int) -> Value:
    if count < 0:
        return matrix_power(inverse(base), -count)
    if count <= 1:
        return base if count else identity(extent(base)[0])
    half = matrix_power(base, count // 2)
    square = each(tamed, times(half, half))
    return times(square, base) if count % 2 else square


def is_symmetric(value: Value) -> bool:
    return all(map(maybe_zero, entries(value - transpose(value))))


def factor_definite(value: Value) -> tuple[Value, list[Value]]:
    """L and D with `value` = L·diag(D)·Lᵀ. Undefined unless it is positive semidefinite."""
    if not is_symmetric(value):
        raise UndefinedError
    rest, columns, pivots = rows_of(value), [], []
    for k in range(len(rest)):
        row = rest[k]
        if maybe_zero(row[k]) and all(map(maybe_zero, row)):
            columns.append([0] * len(row))
            pivots.append(0)
            continue
        if sign(row[k]) <= 0:
            raise UndefinedError
        columns.append(column := [item * reciprocal(row[k]) for item in row])
        pivots.append(row[k])
        rest = [
            [a - c * b for a, b in zip(old, row, strict=True)] for old, c in zip(rest, column, strict=True)
        ]
    return transpose(matrix(columns)), pivots


def _around_root(guess: Value, square: Value) -> Value:
    """For positive definite X and A, X differs from √A by at most ‖X² - A‖·‖X⁻¹‖."""
    if not all(map(sign, factor_definite(guess)[1])):
        raise UnsureError
    residual, inverted = (
        sum(arb(x).abs_upper() for x in entries(part))
        for part in (times(guess, guess) - square, inverse(guess))
    )
    return each(lambda x: x + arb(0, arb(residual * inverted).upper()), guess)


def matrix_root(value: Value) -> Value:
    """The square root of a positive definite matrix, by the Denman-Beavers iteration."""
    with suppress(UndefinedError):
        if Jet not in map(type, entries(value)) and all(map(sign, factor_definite(value)[1])):
            root, dual, tolerance = value, identity(extent(value)[0]), arb(2) ** -(ctx.prec // 2)
            for _ in range(40):
                root, dual = (
                    each(lambda x: arb(x).mid() / 2, a + inverse(b)) for a, b in ((root, dual), (dual, root))
                )
                if all(abs(x) < tolerance**1.5 for x in entries(times(root, root) - value)):
                    return _around_root(each(lambda x: (x / 2).mid(), root + transpose(root)), value)
    raise GiveUpError("a root is evaluated only of a positive definite matrix")


def diagonal_matrix(items: list[Value]) -> Value:
    return tabulate(len(items), len(items), lambda r, c: items[r - 1] if r == c else 0)


def diagonal_of(value: Value) -> list[Value]:
    return [row[k] for k, row in enumerate(rows_of(value))]


def column_of(items: list[Value]) -> Value:
    return matrix([[item] for item in items])


def kronecker(left: Value, right: Value) -> Value:
    return matrix([[a * b for a in p for b in q] for p in rows_of(left) for q in rows_of(right)])


def squared_norm(value: Value) -> Value:
    return sum(item * item for item in entries(value))


def slope_along(function: Callable[[Value], Value], at: Value, row: int, column: int) -> Value:
    """The derivative of `function` by one entry of its argument."""
    tag = new_tag()
    moved = function(with_entry(at, row, column, Jet(tag, entry(at, row, column), 1)))
    return each(lambda item: split(item, tag)[1], moved)


def differentiate(function: Callable[[Value], Value], at: Value) -> Value:
    """A gradient in the shape of `at`, or a Jacobian with a row for each entry of the result."""
    height, width = extent(at)
    places = [(r, c) for c in range(1, width + 1) for r in range(1, height + 1)]
    slopes = {place: slope_along(function, at, *place) for place in places}
    if len(slopes) == 1:
        return slopes[1, 1]
    if not any(type(slope) is Matrix for slope in slopes.values()):
        return tabulate(height, width, lambda r, c: slopes[r, c])
    return transpose(matrix([entries(transpose(slope)) for slope in slopes.values()]))


OF_MATRICES: dict[str, Callable[..., Value]] = {
    "transpose": transpose,
    "tr": lambda value: sum(diagonal_of(value)),
    "det": determinant,
    "norm": lambda value: square_root(squared_norm(value)),
    "diag": lambda value: diagonal_matrix(entries(value)),
    "diagonal": lambda value: column_of(diagonal_of(value)),
    "hadamard": lambda left, right: pairwise(mul, left, right),
    "kron": kronecker,
    "vec": lambda value: column_of(entries(transpose(value))),
}
