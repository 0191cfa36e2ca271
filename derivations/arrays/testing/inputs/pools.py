"""The kinds of values that an array is filled with."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

Shape = tuple[int, ...]
Pool = Callable[[Generator, Shape], np.ndarray]
_NEARLY = 1 + 2**-18
"""Within the usual tolerances of `isclose`, and far outside those of a test in double precision."""


def listed(*values: float) -> Pool:
    return lambda rng, shape: np.asarray(values, float)[rng.integers(len(values), size=shape)]


def normal(scale: float, centre: float = 0) -> Pool:
    return lambda rng, shape: centre + scale * rng.standard_normal(shape)


def uniform(low: float, high: float) -> Pool:
    return lambda rng, shape: rng.uniform(low, high, shape)


def constant(rng: Generator, shape: Shape) -> np.ndarray:
    return np.full(shape, rng.uniform(0.1, 3))


def ends(rng: Generator, shape: Shape) -> np.ndarray:
    """The last entries matter most, so that a dropped one shows even in half precision."""
    values = rng.standard_normal(shape) / 64
    for axis in (axis for axis, length in enumerate(shape) if length > 7):
        np.moveaxis(values, axis, 0)[-1] *= 256
    return values


def _ascending(rng: Generator, shape: Shape) -> np.ndarray:
    return np.sort(rng.standard_normal(shape), axis=None).reshape(shape)


def around(value: float, rng: Generator, shape: Shape) -> np.ndarray:
    """Some entries are `value`, beside zeros, ordinary entries, or others of that size."""
    others = rng.standard_normal(shape) * (0, 1, value)[rng.integers(3)]
    order = rng.random(shape)
    return np.where(order <= order.min(initial=1) + rng.choice((0, 0.5, 1)), value, others)


def leading_with(value: float, rng: Generator, shape: Shape) -> np.ndarray:
    """The first entry is `value`, so that two such arrays meet there. So may others be."""
    values = np.where(rng.random(shape) < rng.choice((0, 0.5, 1)), value, rng.standard_normal(shape))
    values.flat[:1] = value
    return values


def _normalised(order: int, size: float) -> Pool:
    """Each row is positive, and has this size in the norm of that order."""

    def pool(rng: Generator, shape: Shape) -> np.ndarray:
        values = rng.uniform(0.1, 1, shape or 1)
        return (size * values / np.linalg.norm(values, order, axis=-1, keepdims=True)).reshape(shape)

    return pool


def _nearly_even(rng: Generator, shape: Shape) -> np.ndarray:
    steps = 0.125 * (1 + (_NEARLY - 1) * rng.uniform(-1, 1, shape or 1))
    return np.cumsum(steps, axis=-1).reshape(shape)


def with_one(value: float, rng: Generator, shape: Shape) -> np.ndarray:
    values = rng.uniform(0.1, 0.9, shape)
    values.flat[:1] = value
    return values


def alike(seed: int, spread: float) -> Pool:
    """Arrays of one shape are the same, up to the `spread`."""
    return lambda rng, shape: np.asarray(
        np.random.default_rng(seed).uniform(0.1, 0.9, shape) * (1 + spread * rng.standard_normal(shape))
    )


ORDINARY, UNIT = normal(1.5), uniform(0.05, 0.95)
ZEROS, TIES = listed(0), listed(-2, -1, -1, 0, 1, 1, 2, 3)
MODERATE = (TIES, UNIT, normal(6), uniform(-3, -0.1), listed(0, 0.25, 0.5, 1, -0.5, 1.5), uniform(1, 4))
DEGENERATE = (
    ZEROS,
    listed(1),
    constant,
    listed(0, 0, 0, 1, -1, 2.5),
    listed(0, 1),
    _ascending,
    normal(0.02),
)
NEARLY_SPECIAL = (
    _nearly_even,
    *(_normalised(order, size) for size in (_NEARLY, 1 + 2**-10) for order in (1, 2)),
)
HUGE = listed(-1000, -750, -120, -17, 9, 40, 110, 800, 1000)
