"""A discrete latent variable: prior `p`, likelihood `L` and approximate posterior `q`, all positive."""

import numpy as np

from .shapes import Array, require


def lower_bound(p: Array, L: Array, q: Array) -> Array:
    require(p=(p, "n"), L=(L, "n"), q=(q, "n"))
    return q @ np.log(p * L / q)


def divergence(p: Array, L: Array, q: Array) -> Array:
    """From `q` to the exact posterior."""
    require(p=(p, "n"), L=(L, "n"), q=(q, "n"))
    return q @ np.log(q * (p @ L) / (p * L))
