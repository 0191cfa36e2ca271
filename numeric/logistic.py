"""Logistic regression, with one example in each row of `x` and labels `y` between 0 and 1."""

import numpy as np

from .shapes import Array, require


def sigmoid(z: Array) -> Array:
    """Only numbers that are not positive are exponentiated, so nothing overflows."""
    return np.exp(np.minimum(z, 0)) / (1 + np.exp(-np.abs(z)))


def logits(x: Array, w: Array) -> Array:
    require(x=(x, "n d"), w=(w, "d"))
    return x @ w


def loss(x: Array, w: Array, y: Array) -> np.floating:
    require(x=(x, "n d"), y=(y, "n"))
    z = logits(x, w)
    return np.sum(np.logaddexp(0, z) - y * z)


def gradient(x: Array, w: Array, y: Array) -> Array:
    require(x=(x, "n d"), y=(y, "n"))
    return (sigmoid(logits(x, w)) - y) @ x


def hessian(x: Array, w: Array) -> Array:
    p = sigmoid(logits(x, w))
    return (x.T * (p * (1 - p))) @ x
