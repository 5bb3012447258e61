"""Distance that allows for the spread of each feature and the correlations between them."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats
from mlnotes.core.blocks import blocks
from mlnotes.core.columns import column_lengths

__all__ = ["mahalanobis_distance", "whiten"]

# Below this eigenvalue of the correlation matrix, rounding leaves a distance few true digits.
LEAST_EIGENVALUE = 1e-11


def whiten(deviations: Floats, covariance: Floats) -> Floats:
    """Map each row to coordinates in which the covariance is the identity.

    >>> whiten(np.array([[6.0]]), covariance=np.array([[4.0]]))
    array([[3.]])
    """
    sigma = np.sqrt(covariance.diagonal())
    correlation = covariance / sigma / sigma[:, None]
    eigenvalues, V = np.linalg.eigh(correlation)
    if eigenvalues[0] < LEAST_EIGENVALUE:
        raise ValueError(
            "covariance must be positive definite. It is not if a feature "
            "is a linear combination of others, or if there are no more "
            "observations than features."
        )
    # Divide by sigma, rotate by V and rescale, all in one matrix.
    return deviations @ (V / sigma[:, None] / np.sqrt(eigenvalues))


def mahalanobis_distance(X: ArrayLike, mean: ArrayLike, covariance: ArrayLike) -> Floats:
    """The distance from `mean` of one point, or of each row of a table.

    This takes the covariance itself, where SciPy's `mahalanobis` takes its inverse.

    >>> print(mahalanobis_distance([6, 12], [0, 0], [[4, 0], [0, 9]]))
    5.0
    """
    _check_labels(X, mean, covariance)
    points, mu = check_floats(X, "X"), check_floats(mean, "mean", ndim=1)
    Sigma = check_floats(covariance, "covariance", ndim=2)
    d = len(mu)
    if points.ndim > 2 or points.shape[-1:] != (d,) or Sigma.shape != (d, d):
        raise ValueError(
            f"mean has {d} feature(s), so X must have the shape ({d},) or (n, {d}) and "
            f"covariance ({d}, {d}), not {points.shape} and {Sigma.shape}."
        )
    sigma = np.sqrt(np.maximum(Sigma.diagonal(), 0))
    # Rounding can leave a constant feature a spread of a few steps in the last digit of its mean.
    if np.count_nonzero(sigma <= 64 * np.spacing(np.abs(mu))):
        raise ValueError("Every variance must be positive. Drop any feature that is constant.")
    if np.count_nonzero(Sigma - Sigma.T > 1e-6 * sigma * sigma[:, None]):
        raise ValueError("covariance must be symmetric.")
    to_white, rows = whiten(np.eye(d), Sigma), points.reshape(-1, d)
    pieces = blocks(len(rows), d, at_least=d)
    distances = np.concatenate(
        [column_lengths(((rows[some] - mu) @ to_white).T) for some in pieces]
    )
    return distances if points.ndim == 2 else distances[0]


def _check_labels(X: object, mean: object, covariance: object) -> None:
    """Refuse pandas objects that list different features, or the same in another order."""
    axes = [
        *getattr(X, "axes", [])[-1:],
        *getattr(mean, "axes", [])[:1],
        *getattr(covariance, "axes", []),
    ]
    if any(not labels.equals(axes[0]) for labels in axes):
        raise ValueError("X, mean and covariance must label the same features in the same order.")
