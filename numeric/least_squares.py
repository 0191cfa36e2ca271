"""Linear regression, with one example in each row of `X`."""

import numpy as np

from .shapes import Array, require


def gradient(X: Array, y: Array, w: Array) -> Array:
    require(X=(X, "n d"), y=(y, "n"), w=(w, "d"))
    return 2 * (X.T @ (X @ w - y))


def solution(X: Array, y: Array) -> Array:
    require(X=(X, "n d"), y=(y, "n"))
    return np.linalg.lstsq(X, y, rcond=None)[0]


def ridge(X: Array, y: Array, lam: float) -> Array:
    require(X=(X, "n d"), y=(y, "n"))
    return np.linalg.solve(X.T @ X + lam * np.eye(X.shape[1]), X.T @ y)


def dual_ridge(X: Array, y: Array, lam: float) -> Array:
    require(X=(X, "n d"), y=(y, "n"))
    return X.T @ np.linalg.solve(X @ X.T + lam * np.eye(len(X)), y)
