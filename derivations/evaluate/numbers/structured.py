"""Matrices that have a structure by construction, in exact arithmetic."""

from collections.abc import Callable

from derivations.evaluate.numbers.jets import Value
from derivations.evaluate.numbers.matrices import (
    diagonal_matrix,
    entry,
    identity,
    inverse,
    squared_norm,
    tabulate,
    times,
    transpose,
)
from derivations.evaluate.numbers.scalars import reciprocal

Source = Callable[[int, int], Value]
"""Free values, by row and column."""

STRUCTURES = frozenset(
    {"symmetric", "antisymmetric", "orthogonal", "idempotent", "involution"}
    | {"positive definite", "positive semidefinite", "square zero", "nilpotent"}
)


def _antisymmetric(height: int, width: int, free: Source) -> Value:
    return tabulate(height, width, lambda r, c: free(r, c) if r < c else -free(c, r) if r > c else 0)


def _orthogonal(size: int, free: Source, flips: int) -> Value:
    """Cayley's transform of an antisymmetric matrix is a rotation."""
    skew = _antisymmetric(size, size, free)
    rotation = times(identity(size) - skew, inverse(identity(size) + skew))
    return times(rotation, diagonal_matrix([-1 if k < flips else 1 for k in range(size)]))


def _unit_vector(height: int, width: int, free: Source, flips: int) -> Value:
    """By stereographic projection."""
    rest = [free(k, 1) for k in range(1, height * width)]
    total = sum(map(squared_norm, rest))
    items = [(1 - total) * (-1 if flips else 1), *(2 * item for item in rest)]
    return tabulate(height, width, lambda r, c: items[r + c - 2] * reciprocal(1 + total))


def _projection(size: int, rank: int, free: Source, symmetric: bool) -> Value:
    if rank in (0, size):
        return diagonal_matrix([int(rank > 0)] * size)
    basis = tabulate(size, rank, lambda r, c: free(r, c) if r > rank else int(r == c))
    dual = (
        transpose(basis)
        if symmetric
        else tabulate(rank, size, lambda r, c: free(r, c) if c > rank else int(r == c))
    )
    return times(times(basis, inverse(times(dual, basis))), dual)


def _gram(size: int, rank: int, free: Source, positive: Source) -> Value:
    """L·D·Lᵀ, where L is triangular with a unit diagonal."""
    lower = tabulate(size, size, lambda r, c: free(r, c) if r > c else int(r == c))
    pivots = diagonal_matrix([positive(k, k) if k <= rank else 0 for k in range(1, size + 1)])
    return times(times(lower, pivots), transpose(lower))


def build(
    traits: set[str], height: int, width: int, free: Source, positive: Source, rank: Callable[[], int]
) -> Value:
    """A matrix with these traits. `rank` chooses a number from 0 to `height`."""
    symmetric = bool(traits & {"symmetric", "positive definite", "positive semidefinite"})
    definite = "positive definite" in traits
    if traits & {"square zero", "nilpotent"}:
        block = 1 if symmetric else 2 if "square zero" in traits else 3
        return tabulate(
            height, width, lambda r, c: free(r, c) if (r - 1) // block == (c - 1) // block and r < c else 0
        )
    if "idempotent" in traits:
        full = definite or "orthogonal" in traits
        return _projection(height, height if full else rank(), free, symmetric)
    if "involution" in traits or ("orthogonal" in traits and symmetric):
        kept = _projection(height, height if definite else rank(), free, symmetric or "orthogonal" in traits)
        return times(2, kept) - identity(height)
    if "orthogonal" in traits and 1 in (height, width):
        return _unit_vector(height, width, free, rank() % 2)
    if "orthogonal" in traits:
        square = _orthogonal(max(height, width), free, rank() % 2)
        return tabulate(height, width, lambda r, c: entry(square, r, c))
    if definite or "positive semidefinite" in traits:
        return _gram(height, height if definite else rank(), free, positive)
    if symmetric:
        return tabulate(height, width, lambda r, c: free(min(r, c), max(r, c)))
    return _antisymmetric(height, width, free)
