"""How far predictions lie from the truth: in the units of y, or relative to a baseline."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dnrm2 as length  # never overflows by squaring

from mlnotes.core import Floats, centre, check_count, check_floats, check_same_order

__all__ = [
    "adjusted_r2_score",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_squared_error",
    "r2_score",
    "relative_absolute_error",
    "relative_squared_error",
    "root_mean_squared_error",
    "root_relative_squared_error",
]


def mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean squared error (MSE), in the squared units of y.

    >>> mean_squared_error([1, 2], [2, 5])
    5.0
    """
    _, errors = _compare(y_true, y_pred)
    return float(np.mean(errors**2))


def root_mean_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RMSE, in the units of y.

    >>> round(root_mean_squared_error([1, 2, 3, 6], [0, 0, 0, 0]), 3)
    3.536
    """
    _, errors = _compare(y_true, y_pred)
    return float(length(errors) / np.sqrt(len(errors)))


def mean_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean absolute error (MAE), in the units of y.

    >>> mean_absolute_error([1, 2], [2, 5])
    2.0
    """
    _, errors = _compare(y_true, y_pred)
    return float(np.abs(errors).sum()) / len(errors)


def mean_absolute_percentage_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """The mean of |error / y_true| (MAPE), as a fraction: 0.1 means 10%.

    >>> mean_absolute_percentage_error([4, 8], [5, 6])
    0.25
    """
    y, errors = _compare(y_true, y_pred)
    if not y.all():
        raise ValueError("y_true holds a zero, and no error is a percentage of zero.")
    return float(np.abs(errors / y).mean())


def relative_absolute_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RAE: the MAE, over that of always predicting the mean of `y_true`.

    >>> relative_absolute_error([0, 4], [1, 3])
    0.5
    """
    y, errors = _compare(y_true, y_pred)
    return float(np.abs(errors).sum() / np.abs(_deviations(y)).sum())


def root_relative_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RRSE: the RMSE, over that of always predicting the mean of `y_true`.

    >>> round(root_relative_squared_error([0, 4], [1, 3]), 9)
    0.5
    """
    y, errors = _compare(y_true, y_pred)
    return float(length(errors) / length(_deviations(y)))


def relative_squared_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """RSE: the MSE, over that of always predicting the mean of `y_true`.

    >>> round(relative_squared_error([0, 4], [1, 3]), 9)
    0.25
    """
    return root_relative_squared_error(y_true, y_pred) ** 2


def r2_score(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """R², which is negative for predictions that are worse than the mean.

    >>> round(r2_score([1, 2, 3], [2, 4, 6]), 9)
    -6.0
    """
    return 1 - relative_squared_error(y_true, y_pred)


def adjusted_r2_score(y_true: ArrayLike, y_pred: ArrayLike, n_features: int) -> float:
    """Adjusted R² of a least-squares fit to these data, with `n_features` and an intercept.

    >>> round(adjusted_r2_score([0, 2, 1], [0.5, 1, 1.5], n_features=1), 9)
    -0.5
    """
    unexplained, n = relative_squared_error(y_true, y_pred), np.size(y_true)
    d = check_count(n_features, "n_features", at_most=n - 2)
    return 1 - unexplained * (n - 1) / (n - d - 1)


def _compare(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Floats, Floats]:
    """The true values and the errors."""
    check_same_order(y_true, y_pred)
    y, y_hat = check_floats(y_true, "y_true", ndim=1), check_floats(y_pred, "y_pred", ndim=1)
    if len(y) != len(y_hat):
        raise ValueError(f"There are {len(y)} true values, but {len(y_hat)} predictions.")
    return y, y - y_hat


def _deviations(y: Floats) -> Floats:
    _, deviations = centre(y)
    if not deviations.any():
        raise ValueError("y_true is constant, so its mean makes no error to compare with.")
    return deviations
