"""Nadaraya-Watson regression: a mean of the responses, weighted by a smoothing kernel."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.bandwidth import (
    best_multiple,
    check_bandwidth,
    held_out,
    offsets_to_others,
    search_range,
    spread,
)
from mlnotes.kernels.bumps import bump_heights, kernel_sd, squared_offsets
from mlnotes.regression.linear_model import check_data

__all__ = ["NadarayaWatson"]


class NadarayaWatson(RegressorMixin, BaseEstimator):
    """Predicts Σ κ((x - xᵢ)/h) yᵢ / Σ κ((x - xᵢ)/h), with the kernels of `KernelDensity`.

    `bandwidth` is a number, one number for each feature, or "cv". That takes the multiple of each
    feature's spread with the least leave-one-out squared error under the Gaussian kernel (scoring
    at most 1,000 points), and gives other kernels the same standard deviation. The result is
    `bandwidth_`, which is infinite for a constant feature.

    >>> NadarayaWatson(bandwidth=1).fit([[0], [1], [2]], [0, 1, 2]).predict([[0], [1]]).round(3)
    array([0.504, 1.   ])
    """

    def __init__(self, *, bandwidth: ArrayLike = "cv", kernel: str = "gaussian") -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, response = check_data(*validate_data(self, X, y, skip_check_array=True))
        sd = kernel_sd(self.kernel, data.shape[1])
        if not isinstance(self.bandwidth, str):
            h = check_bandwidth(self.bandwidth, data.shape[1])
        elif self.bandwidth == "cv":
            h = _least_error_bandwidth(data, response) / sd
        else:
            raise ValueError(f"bandwidth must be a number or 'cv', not {self.bandwidth!r}.")
        self.bandwidth_: Floats | float = h.item() if h.size == 1 else h
        self.X_fit_, self.y_fit_ = data.copy(), response.copy()
        return self

    def predict(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "X_fit_")
        queries = validate_data(self, X, dtype=np.float64, reset=False)
        y, blocks = self.y_fit_, squared_offsets(queries, self.X_fit_, self.bandwidth_)
        return np.concatenate([weighted_means(part, y, self.kernel) for part in blocks])


def weighted_means(squares: Floats, y: Floats, kernel: str) -> Floats:
    """One prediction for each row of squared offsets, ‖(x - xᵢ) / h‖²."""
    weights, _ = bump_heights(squares, kernel)
    totals = weights.sum(axis=1)
    if not totals.all():
        raise ValueError(
            "A query has no data within the bandwidth, so its weights are 0/0. "
            "Widen the bandwidth, or use the Gaussian kernel."
        )
    return weights @ y / totals


def _least_error_bandwidth(X: Floats, y: Floats) -> Floats:
    s = spread(X)
    unit, rows = np.where(s > 0, s, np.inf), held_out(X)
    distinct = len(np.unique(np.column_stack([X, y]), axis=0))
    y = y - np.median(y)
    if not (s.any() and y.any()):  # every bandwidth gives the same fit
        return unit
    # Copies and noiseless replicates look alike, and only the latter justify a tiny bandwidth.
    if distinct < 0.9 * len(X) and distinct == len(np.unique(X, axis=0)):
        warnings.warn(
            "Many rows of X and y repeat exactly, so a left-out row is predicted by its twin and "
            "the bandwidth may be far too small. If they are copies, choose it without them.",
            ConvergenceWarning,
            stacklevel=3,
        )
    y = y / np.abs(y).max()

    def squared_error(multiple: float) -> float:
        blocks = offsets_to_others(X, rows, multiple * unit)
        fits = np.concatenate([weighted_means(part, y, "gaussian") for part in blocks])
        return float(np.sum((y[rows] - fits) ** 2))

    low, high = search_range(X, rows, unit)
    return best_multiple(squared_error, low / 2, high) * unit
