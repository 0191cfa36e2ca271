"""Difference quotients, and a mass on a spring."""

import numpy as np


def central_difference_of_sine(x: float, h: float) -> np.floating:
    behind, ahead = np.sin([x - h, x + h])
    return (ahead - behind) / (2 * h)


def oscillator_energy(a: float, b: float, w: float, t: float) -> np.floating:
    """The position and the velocity over `w` turn together, like a point on a circle."""
    turn = np.array([[np.cos(w * t), np.sin(w * t)], [-np.sin(w * t), np.cos(w * t)]])
    return np.sum((w * turn @ [a, b]) ** 2) / 2
