"""A tanh layer with the input `x` and the target `y`, under a squared loss."""

import numpy as np

from .shapes import Array, require


def forward(W: Array, b: Array, x: Array, y: Array) -> tuple[Array, Array]:
    """The output, and how far it misses."""
    require(W=(W, "m n"), b=(b, "m"), x=(x, "n"), y=(y, "m"))
    a = np.tanh(W @ x + b)
    return a, a - y


def loss(W: Array, b: Array, x: Array, y: Array) -> Array:
    _, miss = forward(W, b, x, y)
    return miss @ miss / 2


def error(W: Array, b: Array, x: Array, y: Array) -> Array:
    a, miss = forward(W, b, x, y)
    return miss * (1 - a**2)


def weight_gradient(W: Array, b: Array, x: Array, y: Array) -> Array:
    return np.outer(error(W, b, x, y), x)


def input_gradient(W: Array, b: Array, x: Array, y: Array) -> Array:
    return W.T @ error(W, b, x, y)
