"""A Kalman filter's update: error covariance `P`, measurement matrix `H` and noise covariance `R`."""

import numpy as np

from .shapes import Array, require


def gain(P: Array, H: Array, R: Array) -> Array:
    require(P=(P, "n n"), H=(H, "m n"), R=(R, "m m"))
    seen = H @ P
    return np.linalg.solve(seen @ H.T + R, seen).T


def covariance_after(P: Array, H: Array, R: Array, G: Array) -> Array:
    """Joseph's form, which holds for any gain `G`."""
    require(P=(P, "n n"), H=(H, "m n"), R=(R, "m m"), G=(G, "n m"))
    kept = np.eye(len(P)) - G @ H
    return kept @ P @ kept.T + G @ R @ G.T


def updated_covariance(P: Array, H: Array, R: Array) -> Array:
    return P - gain(P, H, R) @ (H @ P)
