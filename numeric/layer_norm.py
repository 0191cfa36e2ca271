"""Layer normalisation of one vector `x`."""

import numpy as np

from .shapes import Array, require


def scale(x: Array, epsilon: float) -> Array:
    require(x=(x, "n"))
    return np.sqrt(np.var(x) + epsilon)


def normalise(x: Array, epsilon: float) -> Array:
    return (x - np.mean(x)) / scale(x, epsilon)


def jacobian(x: Array, epsilon: float) -> Array:
    y = normalise(x, epsilon)
    return (np.eye(len(x)) - (1 + np.outer(y, y)) / len(x)) / scale(x, epsilon)


def backward(x: Array, g: Array, epsilon: float) -> Array:
    require(x=(x, "n"), g=(g, "n"))
    y = normalise(x, epsilon)
    return (g - np.mean(g) - y * np.mean(g * y)) / scale(x, epsilon)
