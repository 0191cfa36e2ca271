"""The Boltzmann machine: weights `s`, symmetric with a zero diagonal, and states `x` of ±1 (or a batch)."""

import numpy as np

from .logistic import sigmoid
from .shapes import Array, require, require_index


def energy(s: Array, x: Array) -> Array:
    """(17)"""
    require(s=(s, "n n"), x=(x, "... n"))
    return -0.5 * np.sum((x @ s) * x, axis=-1)


def others(x: Array, i: int) -> Array:
    """`x` with neuron `i` silenced, so that a sum over it skips `i`."""
    require_index(i, np.shape(x)[-1])
    rest = np.array(x)
    rest[..., i] = 0
    return rest


def local_field(s: Array, x: Array, i: int) -> Array:
    require(s=(s, "n n"), x=(x, "... n"))
    return others(x, i) @ s[i]


def split_energy(s: Array, x: Array, i: int) -> Array:
    """(19): the energy of the other neurons, and the share of neuron `i`."""
    field = local_field(s, x, i)
    return energy(s, others(x, i)) - x[..., i] * field


def energy_gap(s: Array, x: Array, i: int) -> Array:
    return 2 * local_field(s, x, i)


def firing_probability(gap: Array, T: float) -> Array:
    """(11)"""
    if not T > 0:
        raise ValueError(f"the temperature must be positive, not {T}")
    return sigmoid(gap / T)


def gibbs_sample(s: Array, x: Array, T: float, sweeps: int, rng: np.random.Generator) -> Array:
    """Redraw each neuron in turn by (11), `sweeps` times. Each row of `x` starts a chain of its own."""
    require(s=(s, "n n"), x=(x, "... n"))
    x = np.array(x, float)
    for i in np.tile(np.arange(len(s)), sweeps):
        fires = rng.random(x.shape[:-1]) < firing_probability(energy_gap(s, x, i), T)
        x[..., i] = np.where(fires, 1.0, -1.0)
    return x
