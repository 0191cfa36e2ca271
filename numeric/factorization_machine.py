"""The pairwise term of a factorization machine, with a row of factors in `v` for each feature in `x`."""

import numpy as np

from .shapes import Array, require


def all_pairs(v: Array, x: Array) -> Array:
    require(v=(v, "n d"), x=(x, "n"))
    return x @ np.triu(v @ v.T, 1) @ x


def interactions(v: Array, x: Array) -> Array:
    require(v=(v, "n d"), x=(x, "... n"))
    return np.sum((x @ v) ** 2 - x**2 @ v**2, axis=-1) / 2
