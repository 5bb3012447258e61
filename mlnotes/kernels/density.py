"""Kernel density estimation: the average of a bump on each observation."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.bandwidth import check_bandwidth, likelihood_bandwidth, rule_of_thumb
from mlnotes.kernels.bumps import bump_heights, kernel_sd, mass_and_variance, squared_offsets

__all__ = ["KernelDensity"]


class KernelDensity(DensityMixin, BaseEstimator):
    """The Parzen-Rosenblatt estimate, with a "gaussian", "epanechnikov" or "tophat" kernel.

    `bandwidth` is a number, as in scikit-learn, or one number for each feature, or a way to choose:
    "silverman" or "scott" (`rule_of_thumb`), or "cv" (`likelihood_bandwidth`). Unlike
    scikit-learn's rules, these follow the spread of each feature, and give every kernel the same
    standard deviation. The result is `bandwidth_`. Each query takes O(nd) time and memory.

    >>> model = KernelDensity(bandwidth=2, kernel="tophat").fit([[0], [1]])
    >>> np.exp(model.score_samples([[0.5], [2.5], [4]]))
    array([0.25 , 0.125, 0.   ])
    """

    def __init__(self, *, bandwidth: ArrayLike = "silverman", kernel: str = "gaussian") -> None:
        self.bandwidth = bandwidth
        self.kernel = kernel

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        data = validate_data(self, X, dtype=np.float64, order="C", copy=True)
        sd = kernel_sd(self.kernel, data.shape[1])
        if not isinstance(self.bandwidth, str):
            h = check_bandwidth(self.bandwidth, data.shape[1])
        elif self.bandwidth == "cv":
            h = likelihood_bandwidth(data) / sd
        elif self.bandwidth in ("silverman", "scott"):
            h = rule_of_thumb(data, self.bandwidth) / sd
        else:
            raise ValueError(
                f"bandwidth must be a number, 'silverman', 'scott' or 'cv', not {self.bandwidth!r}."
            )
        self.bandwidth_: Floats | float = h.item() if h.size == 1 else h
        self.X_fit_ = data
        return self

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log of the density at each row of X, which is -inf where no bump reaches."""
        check_is_fitted(self, "X_fit_")
        queries = validate_data(self, X, dtype=np.float64, reset=False)
        h, d = self.bandwidth_, self.n_features_in_
        totals, log_units = [], []
        for squares in squared_offsets(queries, self.X_fit_, h):
            heights, log_unit = bump_heights(squares, self.kernel)
            totals.append(heights.sum(axis=1))
            log_units.append(log_unit)
        with np.errstate(divide="ignore"):
            log_means = np.concatenate(log_units) + np.log(
                np.concatenate(totals) / len(self.X_fit_)
            )
        log_mass, _ = mass_and_variance(self.kernel, d)
        return log_means - log_mass - d * np.log(h).mean()

    def score(self, X: ArrayLike, y: object = None) -> float:
        """The log-likelihood of the rows of X."""
        return float(self.score_samples(X).sum())
