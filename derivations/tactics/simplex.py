"""Exact linear programming, as far as certificates need it."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from flint import fmpq

K = TypeVar("K", bound=Hashable)


def nonnegative_combination(
    target: Mapping[K, fmpq], vectors: Sequence[Mapping[K, fmpq]]
) -> list[fmpq] | None:
    """Weights ≥ 0 with which `vectors` add up to `target`.

    This is the first phase of the simplex method, with Bland's rule.
    """
    keys, zero = list({key: None for vector in (target, *vectors) for key in vector}), fmpq(0)
    rows = [[vector.get(key, zero) for vector in (*vectors, target)] for key in keys]
    rows = [row if row[-1] >= 0 else [-entry for entry in row] for row in rows]
    # The first basis is of artificial variables, which have no columns.
    basis = [len(vectors) + place for place in range(len(rows))]
    while True:
        artificial = [row for row, variable in zip(rows, basis, strict=True) if variable >= len(vectors)]
        if not any(row[-1] for row in artificial):
            values = {variable: row[-1] for row, variable in zip(rows, basis, strict=True)}
            return [values.get(place, zero) for place in range(len(vectors))]
        column = next((j for j in range(len(vectors)) if sum(row[j] for row in artificial) > 0), None)
        if column is None:
            return None
        eligible = (i for i, row in enumerate(rows) if row[column] > 0)
        leaving = min(eligible, key=lambda i: (rows[i][-1] / rows[i][column], basis[i]))
        pivot = [entry / rows[leaving][column] for entry in rows[leaving]]
        rows = [
            [a - row[column] * b for a, b in zip(row, pivot, strict=True)] if row[column] else row
            for row in rows
        ]
        rows[leaving], basis[leaving] = pivot, column
