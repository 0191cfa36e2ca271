"""Means and variances of a sample."""

import numpy as np

from .shapes import Array, require


def variance(x: Array) -> np.floating:
    require(x=(x, "n"))
    return np.var(x)


def welford(x: Array) -> tuple[Array, Array]:
    """The mean and the sum of squared deviations in one pass. Further axes hold separate streams."""
    mean = spread = np.zeros(np.shape(x)[1:])
    for count, value in enumerate(x, 1):
        surprise = value - mean
        mean = mean + surprise / count
        spread = spread + surprise * (value - mean)
    return mean, spread


def running_mean(x: Array) -> Array:
    return welford(x)[0]


def running_spread(x: Array) -> Array:
    return welford(x)[1]


def mean_squared_error(g: Array, f: float) -> np.floating:
    require(g=(g, "n"))
    return np.mean((g - f) ** 2)


def bias_and_variance(g: Array, f: float) -> np.floating:
    return variance(g) + (np.mean(g) - f) ** 2


def log_likelihood(x: Array, mu: float, v: float) -> np.floating:
    """Under the normal distribution with the mean `mu` and the variance `v`."""
    return -len(x) / 2 * (np.log(2 * np.pi * v) + mean_squared_error(x, mu) / v)
