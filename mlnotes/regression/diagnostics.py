"""What a least-squares fit says about itself: standard errors, leverage and leave-one-out."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats
from mlnotes.regression.linear_model import check_data
from mlnotes.regression.linear_regression import LeastSquaresFit, least_squares

__all__ = ["leave_one_out_residuals", "leverage", "residual_sd", "standard_errors"]


def residual_sd(fit: LeastSquaresFit) -> float:
    """s = √(RSS / (n - p)), the usual estimate of the standard deviation of the noise.

    >>> from mlnotes.regression import least_squares
    >>> round(residual_sd(least_squares([[-1], [0], [1]], [0, 3, 0])) ** 2, 9)
    6.0
    """
    if fit.n <= fit.rank:
        raise ValueError(f"{fit.rank} parameters fit {fit.n} rows exactly, so no noise is seen.")
    return float(fit.residual_norm / np.sqrt(fit.n - fit.rank))


def standard_errors(fit: LeastSquaresFit) -> Floats:
    """The standard errors of the intercept, if there is one, and then of each coefficient.

    The noise must be uncorrelated, with equal variances or ones proportional to 1 / weights.

    >>> standard_errors(least_squares([[-1], [0], [1]], [0, 3, 0])).round(3)
    array([1.414, 1.732])
    """
    check_full_rank(fit)
    factors = np.hypot.reduce(fit.whitener, axis=1, initial=0)
    if fit.mean_variance:  # the intercept is the prediction at x = 0
        factors = np.concatenate([fit.variance_factor(np.zeros((1, len(factors)))) ** 0.5, factors])
    return residual_sd(fit) * factors


def check_full_rank(fit: LeastSquaresFit) -> None:
    d, rank = fit.whitener.shape
    if rank < d:
        raise ValueError(
            f"The {d} columns of X have rank {rank}, so the data do not determine every "
            "coefficient. Drop the collinear or constant columns."
        )


def leverage(X: ArrayLike, *, fit_intercept: bool = True) -> Floats:
    """The diagonal of the hat matrix: how far each fitted value follows its own response.

    >>> leverage([[0], [1], [2], [3]]).round(9)
    array([0.7, 0.3, 0.3, 0.7])
    """
    X, y = check_data(X, np.zeros(np.shape(X)[:1]))
    return np.minimum(least_squares(X, y, fit_intercept=fit_intercept).variance_factor(X), 1)


def leave_one_out_residuals(X: ArrayLike, y: ArrayLike, *, fit_intercept: bool = True) -> Floats:
    """Each yᵢ less its prediction from the other rows. Their mean square is the LOOCV error.

    >>> leave_one_out_residuals([[-1], [0], [1]], [0, 3, 0]).round(9)
    array([-6.,  3., -6.])
    """
    X, y = check_data(X, y)
    fit = least_squares(X, y, fit_intercept=fit_intercept)
    e, h = y - fit.predict(X), fit.variance_factor(X)
    clear = h < 0.9999  # nearer to 1, rounding spoils 1 - h
    np.divide(e, 1 - h, out=e, where=clear)
    for i in np.flatnonzero(~clear).tolist():
        e[i] = _refit_without(i, X, y, fit)
    return e


def _refit_without(i: int, X: Floats, y: Floats, fit: LeastSquaresFit) -> float:
    if fit.n > fit.rank:
        others = np.arange(len(y)) != i
        refit = least_squares(X[others], y[others], fit_intercept=fit.mean_variance > 0)
        if refit.rank >= fit.rank:
            return float(y[i] - refit.predict(X[i]))
    raise ValueError(f"Row {i} has leverage 1: the other rows do not determine its prediction.")
