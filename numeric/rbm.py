"""A restricted Boltzmann machine, whose weights `W` have a row for each visible unit."""

from .logistic import sigmoid
from .shapes import Array, require


def hidden_probability(W: Array, b: Array, v: Array) -> Array:
    require(W=(W, "m n"), b=(b, "n"), v=(v, "... m"))
    return sigmoid(b + v @ W)


def visible_probability(W: Array, a: Array, h: Array) -> Array:
    require(W=(W, "m n"), a=(a, "m"), h=(h, "... n"))
    return sigmoid(a + h @ W.T)
