"""Smoothing kernels: round bumps of mass 1, named and scaled as in scikit-learn.

The bandwidth is the standard deviation of the Gaussian, and the radius of the others.
"""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats
from mlnotes.core.columns import middle
from mlnotes.kernels.distances import FEW_COLUMNS, TILE, squared_distances, strips

__all__ = ["kernel_sd", "smoothing_kernel"]

RIM = 1 - 1e-9  # so that rounding cannot split points that are exactly one radius away


def smoothing_kernel(u: ArrayLike, kernel: str = "gaussian") -> Floats:
    """κ(u) in one dimension, for "gaussian", "epanechnikov" or "tophat".

    >>> smoothing_kernel([0, 0.5, 2], "epanechnikov")
    array([0.75  , 0.5625, 0.    ])
    """
    log_mass, _ = mass_and_variance(kernel, d=1)
    offsets = check_floats(u, "u").clip(-100, 100)
    heights, log_unit = bump_heights(offsets.reshape(-1, 1) ** 2, kernel)
    return (heights[:, 0] * np.exp(log_unit - log_mass)).reshape(offsets.shape)


def kernel_sd(kernel: str, d: int = 1) -> float:
    """The standard deviation of each coordinate under the kernel, at a bandwidth of 1.

    `kernel` is "gaussian", "epanechnikov" or "tophat", and d is the number of dimensions.

    >>> kernel_sd("gaussian"), kernel_sd("tophat", d=2)
    (1.0, 0.5)
    """
    return math.sqrt(mass_and_variance(kernel, check_count(d, "d", at_least=1))[1])


def mass_and_variance(kernel: str, d: int) -> tuple[float, float]:
    """For a bump of height 1 in d dimensions, the log of its integral, and its variance."""
    log_ball = d / 2 * math.log(math.pi) - math.lgamma(d / 2 + 1)
    if kernel == "gaussian":
        return d / 2 * math.log(2 * math.pi), 1.0
    if kernel == "epanechnikov":
        return log_ball + math.log(2 / (d + 2)), 1 / (d + 4)
    if kernel == "tophat":
        return log_ball, 1 / (d + 2)
    raise ValueError(f"kernel must be 'gaussian', 'epanechnikov' or 'tophat', not {kernel!r}.")


def bump_heights(squares: Floats, kernel: str) -> tuple[Floats, Floats]:
    """The heights at these values of ‖u‖², and the log of the unit that each row is given in."""
    if kernel == "gaussian":
        # Measured against the nearest bump, a row cannot underflow to all zeros.
        nearest = squares.min(axis=1)
        exponents = nearest[:, None] - squares
        exponents *= 0.5
        np.maximum(exponents, -300, out=exponents)  # exp is slow when it underflows
        return np.exp(exponents, out=exponents), -nearest / 2
    heights = 1 - squares if kernel == "epanechnikov" else np.ones(squares.shape)
    np.maximum(heights, 0, out=heights)
    heights *= squares < RIM
    return heights, np.zeros(len(squares))


def squared_offsets(queries: Floats, X: Floats, h: Floats | float) -> Iterator[Floats]:
    """‖(query - xᵢ) / h‖², a few queries at a time, so that no n by n matrix is ever held."""
    origin = middle(X)  # removes any large offset before the division rounds it

    def scaled(points: Floats) -> Floats:
        with np.errstate(over="ignore", invalid="ignore"):
            u = points - origin
            u /= h
        if not (np.vdot(u, u) < 1e200 or np.abs(u).max() < 1e100):  # the first is quicker
            raise ValueError("Some points are more than 1e100 bandwidths apart. Check their units.")
        return u

    if X.shape[1] <= FEW_COLUMNS:
        B = scaled(X)
        return (squared_distances(A, B) for A in strips(scaled(queries), len(X)))
    parts = [X[i : i + 2 * TILE] for i in range(0, len(X), 2 * TILE)]  # never a whole second copy
    return (
        np.hstack([squared_distances(A, scaled(part)) for part in parts])
        for A in strips(scaled(queries), len(X))
    )
