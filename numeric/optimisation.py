"""A step of gradient descent, and a moving average."""

import numpy as np
from numpy.typing import NDArray


def sure_change(g: NDArray[np.floating], L: float) -> np.floating:
    """The height of the parabola above a smooth function, at the step of size 1/L."""
    step = -g / L
    return np.sum(g * step) + L / 2 * np.sum(step**2)


def moving_average(g: NDArray[np.floating], beta: float) -> float:
    average = 0.0
    for value in g:
        average = beta * average + (1 - beta) * value
    return average
