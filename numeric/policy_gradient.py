"""A softmax policy with logits `z` over actions whose rewards are `r`."""

import numpy as np

from .shapes import Array, require
from .softmax import softmax


def expected_reward(z: Array, r: Array) -> Array:
    require(z=(z, "n"), r=(r, "n"))
    return softmax(z) @ r


def gradient(z: Array, r: Array, b: float) -> Array:
    """The mean of the score, weighted by the reward less the baseline `b`."""
    require(z=(z, "n"), r=(r, "n"))
    p = softmax(z)
    return (p * (r - b)) @ (np.eye(len(p)) - p)
