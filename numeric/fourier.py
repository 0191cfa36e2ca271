"""The energy of a signal, in time and in frequency."""

import numpy as np

from .shapes import Array, require


def energy(x: Array) -> np.floating:
    require(x=(x, "n"))
    return np.sum(x * x)


def spectral_energy(x: Array) -> np.floating:
    require(x=(x, "n"))
    return np.mean(np.abs(np.fft.fft(x)) ** 2)
