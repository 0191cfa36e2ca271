"""A Hopfield network: weights `s`, symmetric with a zero diagonal, and a state `x` of ±1."""

import numpy as np

from .boltzmann import energy, local_field
from .shapes import Array


def update(s: Array, x: Array, i: int) -> Array:
    updated = np.array(x)
    updated[..., i] = np.where(local_field(s, x, i) >= 0, 1, -1)
    return updated


def energy_change(s: Array, x: Array, i: int) -> Array:
    return energy(s, update(s, x, i)) - energy(s, x)
