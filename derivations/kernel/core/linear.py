"""Linear inequalities over integers and reals, decided by Fourier-Motzkin elimination."""

from collections.abc import Callable, Hashable, Iterable
from math import gcd
from typing import Any, NamedTuple

_MOST_ROWS = 120


class Row(NamedTuple):
    """Σ coefficient · variable + offset ≥ 0, or > 0 if strict. If `integral`, all variables are integers."""

    coefficients: dict[Any, int]
    offset: int
    strict: bool
    integral: bool
    sources: tuple[Hashable, ...] = ()


def tightened(row: Row) -> Row:
    if not row.integral or not row.coefficients:
        return row
    divisor = gcd(*row.coefficients.values())
    if divisor == 1 and not row.strict:
        return row
    coefficients = {variable: c // divisor for variable, c in row.coefficients.items()}
    return Row(coefficients, (row.offset - row.strict) // divisor, False, True, row.sources)


def _combined(lower: Row, upper: Row, variable: Hashable) -> Row:
    a, b = -upper.coefficients[variable], lower.coefficients[variable]
    total = {key: a * c for key, c in lower.coefficients.items()}
    for key, c in upper.coefficients.items():
        if value := total.get(key, 0) + b * c:
            total[key] = value
        else:
            del total[key]
    strict, integral = lower.strict or upper.strict, lower.integral and upper.integral
    offset = a * lower.offset + b * upper.offset
    return tightened(Row(total, offset, strict, integral, lower.sources + upper.sources))


def _connected(seeds: list[Row], known: Iterable[Row]) -> list[Row]:
    rows, near, rest = [], seeds, known
    reached: set[Hashable] = set()
    while near:
        rows += near
        for row in near:
            reached.update(row.coefficients)
        near = []
        far: list[Row] = []
        for row in rest:
            (far if reached.isdisjoint(row.coefficients) else near).append(row)
        rest = far
    return rows


def contradiction(assumed: list[Row], known: Iterable[Row], spend: Callable[[int], None]) -> Row | None:
    """A false consequence of `assumed` and the rows of `known` that bear on them, if one is found."""
    rows = new = _connected(assumed, known)
    while len(rows) <= _MOST_ROWS:
        for row in new:
            if not row.coefficients and row.offset < row.strict:
                return row
        bounds: dict[Hashable, tuple[list[Row], list[Row]]] = {}
        for row in rows:
            for variable, c in row.coefficients.items():
                bounds.setdefault(variable, ([], []))[c < 0].append(row)
        if not bounds:
            break
        costs = [len(lowers) * len(uppers) for lowers, uppers in bounds.values()]
        variable, (lowers, uppers) = [*bounds.items()][costs.index(min(costs))]
        spend(1 + len(lowers) * len(uppers) // 4)
        new = [_combined(lower, upper, variable) for lower in lowers for upper in uppers]
        rows = [row for row in rows if row.coefficients and variable not in row.coefficients] + new
    return None
