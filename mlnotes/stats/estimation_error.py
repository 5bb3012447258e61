"""The mean squared error of an estimator, split into its bias and its variance."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number
from mlnotes.probability.outcome_order import check_same_labels

__all__ = ["bias_variance"]


class EstimationError(NamedTuple):
    bias: float
    variance: float
    mse: float


def bias_variance(
    estimates: ArrayLike, truth: float, weights: ArrayLike | None = None
) -> EstimationError:
    """Summarize a sampling distribution.

    `estimates` holds one estimate from each simulated sample or, with their
    chances as `weights`, each value that the estimator can take.

    >>> bias_variance([1, 3], truth=1)
    EstimationError(bias=1.0, variance=1.0, mse=2.0)
    """
    values = check_floats(estimates, "estimates", ndim=1)
    weights = None if weights is None else _check_weights(weights, estimates)
    with np.errstate(over="ignore", invalid="ignore"):
        errors = values - check_number(truth, "truth")
        bias = np.average(errors, weights=weights)
        mean = np.average(values, weights=weights)
        variance = np.average((values - mean) ** 2, weights=weights)
        mse = np.average(errors**2, weights=weights)
    if not math.isfinite(variance) or not math.isfinite(mse):
        raise ValueError("The errors are too large to square. Use larger units.")
    return EstimationError(float(bias), float(variance), float(mse))


def _check_weights(weights: ArrayLike, estimates: ArrayLike) -> Floats:
    check_same_labels(estimates, weights, "estimates and weights")
    w = check_floats(weights, "weights", ndim=1, at_least=0)
    if len(w) != np.size(estimates) or not w.any():
        raise ValueError("Give one weight for each estimate, not all zero.")
    return w / float(w.max())  # so that their sum cannot overflow
