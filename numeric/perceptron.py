"""The perceptron. `x` may be a batch, with one input in each row."""

import numpy as np

from .shapes import Array, require


def weighted_sum(x: Array, w: Array) -> Array:
    require(x=(x, "... n"), w=(w, "n"))
    return x @ w


def threshold_output(x: Array, w: Array, theta: float) -> Array:
    return np.where(weighted_sum(x, w) > theta, 1.0, 0.0)


def shifted_potential(x: Array, w: Array, theta: float) -> Array:
    return weighted_sum(x, w) - theta


def absorb_bias(x: Array, w: Array, theta: float) -> tuple[Array, Array]:
    """Put x_0 = 1 and w_0 = -θ in front."""
    require(x=(x, "... n"), w=(w, "n"))
    return np.insert(np.asarray(x, float), 0, 1.0, axis=-1), np.concatenate([[-theta], w])


def potential(x: Array, w: Array) -> Array:
    """`x` and `w` start with x_0 = 1 and w_0 = -θ."""
    return weighted_sum(x, w)


def step(a_prime: Array) -> Array:
    return np.heaviside(a_prime, 0.0)


def step_output(x: Array, w: Array) -> Array:
    return step(potential(x, w))


def matrix_potential(X: Array, W: Array) -> Array:
    """A row for each input, times the weights as a column."""
    X, W = np.atleast_2d(X), (W if np.ndim(W) > 1 else np.reshape(W, (-1, 1)))
    require(X=(X, "rows n"), W=(W, "n 1"))
    return X @ W


def update(w: Array, x: Array, y: float, eta: float) -> Array:
    require(w=(w, "n"), x=(x, "n"))
    return w + eta * y * x


def updated_margin(w: Array, x: Array, y: float, eta: float) -> Array:
    return y * weighted_sum(x, update(w, x, y, eta))
