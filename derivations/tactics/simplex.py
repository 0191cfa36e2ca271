"""Exact linear programming, as far as certificates need it."""

from collections import defaultdict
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
    zero, count = fmpq(0), len(vectors)
    by_key: dict[K, list[fmpq]] = defaultdict(lambda: [zero] * (count + 1))
    for place, vector in ((count, target), *enumerate(vectors)):
        for key, entry in vector.items():
            by_key[key][place] = entry
    rows = [row if row[-1] >= 0 else [-entry for entry in row] for row in by_key.values()]
    # The first basis is of artificial variables, which have no columns. `excess` is the sum of their rows.
    basis = [count + place for place in range(len(rows))]
    excess = [sum(filter(None, (row[j] for row in rows)), zero) for j in range(count + 1)]
    while excess[-1]:
        column = next((j for j in range(count) if excess[j] > 0), None)
        if column is None:
            return None
        eligible = (i for i, row in enumerate(rows) if row[column] > 0)
        leaving = min(eligible, key=lambda i: (rows[i][-1] / rows[i][column], basis[i]))
        _pivot([*rows, excess], rows[leaving], column)
        basis[leaving] = column
    values = {variable: row[-1] for row, variable in zip(rows, basis, strict=True)}
    return [values.get(place, zero) for place in range(count)]


def _pivot(rows: list[list[fmpq]], chosen: list[fmpq], column: int) -> None:
    """Make `column` 1 in the chosen row and 0 in the others. Most entries are 0, and are passed over."""
    scaled = [(j, entry / chosen[column]) for j, entry in enumerate(chosen) if entry]
    for row in rows:
        if row is not chosen and (factor := row[column]):
            for j, entry in scaled:
                row[j] -= factor * entry
    for j, entry in scaled:
        chosen[j] = entry
