"""The values that one quantity may take by itself, and how to bring any array among them."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from derivations.arrays.testing.question.precision import Precision
from derivations.terms.nodes import Term

Bound = tuple[float, bool]
"""A value, and whether it is itself left out."""
STRUCTURES = ("symmetric", "antisymmetric", "positive definite", "positive semidefinite", "invertible")


@dataclass
class Domain:
    """`lows` and `highs` pair terms with whether they are left out. It is `tied` if an equation binds it."""

    is_integer: bool = False
    choices: tuple[float, ...] = ()
    lows: list[tuple[Term, bool]] = field(default_factory=list)
    highs: list[tuple[Term, bool]] = field(default_factory=list)
    structure: set[str] = field(default_factory=set)
    is_tied: bool = False

    @property
    def is_discrete(self) -> bool:
        return self.is_integer or bool(self.choices)


def _scattered(raw: np.ndarray) -> np.ndarray:
    """Equal values stay equal, so that a constant array becomes one of a single class."""
    return np.where(raw == np.rint(raw), raw, np.floor(abs(raw) * 9973))


def among(raw: np.ndarray, choices: tuple[float, ...]) -> np.ndarray:
    return np.where(
        np.isin(raw, choices), raw, np.take(choices, (_scattered(raw) % len(choices)).astype(int))
    )


def integers_within(raw: np.ndarray, low: Bound, high: Bound) -> np.ndarray:
    first = np.floor(low[0]) + 1 if low[1] else np.ceil(low[0])
    last = np.ceil(high[0]) - 1 if high[1] else np.floor(high[0])
    whole = np.where(raw == np.rint(raw), raw, np.rint(2 * raw)) + 0.0
    if np.isfinite(first + last).all():
        fits = (raw == whole) & (first <= raw) & (raw <= last)
        return np.where(fits, raw, first + _scattered(raw) % np.maximum(last - first + 1, 1))
    return np.where(whole < first, first + abs(whole), np.where(whole > last, last - abs(whole), whole))


def reals_within(raw: np.ndarray, low: Bound, high: Bound, precision: Precision) -> np.ndarray:
    """What lies outside is folded in, so that very small and very large values land near the ends."""
    (first, first_is_out), (last, last_is_out) = low, high

    def fits(x: np.ndarray) -> np.ndarray:
        return (x > first if first_is_out else x >= first) & (x < last if last_is_out else x <= last)

    if fits(raw).all():
        return raw
    size = abs(raw)
    if np.isfinite(first + last).all():
        share = np.where(size > 1, 1 / (1 + size), size)
        folded = first + (last - first) * np.where((raw > 0) == (size > 1), 1 - share, share)
        safe = (first + last) / 2
    elif np.isfinite(first).all():
        folded, safe = first + size, first + 1 + abs(first) / 4
    else:
        folded, safe = last - size, last - 1 - abs(last) / 4
    folded = precision.rounded(folded)
    return np.where(fits(raw), raw, np.where(fits(folded), folded, precision.rounded(np.asarray(safe))))


def has_structure(matrices: np.ndarray, structure: Collection[str]) -> bool:
    """With room to spare, so that rounding cannot take it away."""
    if not matrices.size or not np.isfinite(matrices).all():
        return False
    if "invertible" in structure and not (np.linalg.cond(matrices) < 1e3).all():
        return False
    if set(structure) <= {"invertible"}:
        return True
    if not np.array_equal(matrices, matrices.swapaxes(-1, -2) * (-1 if "antisymmetric" in structure else 1)):
        return False
    if "positive definite" in structure or "positive semidefinite" in structure:
        spectrum = np.linalg.eigvalsh(matrices)
        margin = (1e-2 if "positive definite" in structure else -1e-15) * spectrum[..., -1]
        return bool(
            (
                spectrum[..., 0] > margin if "positive definite" in structure else spectrum[..., 0] >= margin
            ).all()
        )
    return True


def with_structure(raw: np.ndarray, structure: Collection[str]) -> np.ndarray:
    if has_structure(raw, structure):
        return raw
    side = raw.shape[-1]
    if "positive definite" in structure or "positive semidefinite" in structure:
        size = abs(raw).max((-1, -2), keepdims=True)
        size = np.where(size > 0, size, 1)
        raw = raw @ raw.swapaxes(-1, -2) / size
        if "positive definite" in structure:
            raw = raw + np.eye(side) * size * max(side * side / 32, 0.5)
    if "antisymmetric" in structure:
        return np.triu(raw, 1) - np.triu(raw, 1).swapaxes(-1, -2)
    return raw if set(structure) <= {"invertible"} else np.triu(raw) + np.triu(raw, 1).swapaxes(-1, -2)
