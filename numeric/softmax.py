"""The softmax of logits `z`, and its cross-entropy with the target probabilities `y`."""

import numpy as np

from .shapes import Array, require


def softmax(z: Array) -> Array:
    require(z=(z, "... n"))
    weights = np.exp(z - np.max(z, axis=-1, keepdims=True))
    return weights / np.sum(weights, axis=-1, keepdims=True)


def jacobian(z: Array) -> Array:
    require(z=(z, "n"))
    p = softmax(z)
    return np.diag(p) - np.outer(p, p)


def cross_entropy(z: Array, y: Array) -> Array:
    require(z=(z, "n"), y=(y, "n"))
    return np.logaddexp.reduce(z) - y @ z


def gradient(z: Array, y: Array) -> Array:
    require(z=(z, "n"), y=(y, "n"))
    return softmax(z) - y
