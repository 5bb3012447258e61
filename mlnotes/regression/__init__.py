"""Least squares, its errors and its generalizations."""

from mlnotes.regression.criteria import aic, aicc, bic, loglik_from_rss
from mlnotes.regression.diagnostics import (
    leave_one_out_residuals,
    leverage,
    residual_sd,
    standard_errors,
)
from mlnotes.regression.error_measures import (
    adjusted_r2_score,
    mean_absolute_error,
    mean_absolute_percentage_error,
    mean_squared_error,
    r2_score,
    relative_absolute_error,
    relative_squared_error,
    root_mean_squared_error,
    root_relative_squared_error,
)
from mlnotes.regression.families import Bernoulli, Family, Gaussian, Poisson
from mlnotes.regression.glm_loss import GLMLoss, GLMState
from mlnotes.regression.intervals import (
    confidence_interval,
    distribution_free_interval,
    prediction_interval,
    tolerance_factor,
    tolerance_interval,
)
from mlnotes.regression.least_mean_squares import batch_descent, lms
from mlnotes.regression.linear_regression import LeastSquaresFit, LinearRegression, least_squares
from mlnotes.regression.local_polynomial import Window, local_shares, smoother_matrix
from mlnotes.regression.poisson_regression import PoissonRegressor
from mlnotes.regression.reweighting import SeparationWarning, irls
from mlnotes.regression.robust_smoothing import lowess, robustness_weights

__all__ = [
    "Bernoulli",
    "Family",
    "GLMLoss",
    "GLMState",
    "Gaussian",
    "LeastSquaresFit",
    "LinearRegression",
    "Poisson",
    "PoissonRegressor",
    "SeparationWarning",
    "Window",
    "adjusted_r2_score",
    "aic",
    "aicc",
    "batch_descent",
    "bic",
    "confidence_interval",
    "distribution_free_interval",
    "irls",
    "least_squares",
    "leave_one_out_residuals",
    "leverage",
    "lms",
    "local_shares",
    "loglik_from_rss",
    "lowess",
    "mean_absolute_error",
    "mean_absolute_percentage_error",
    "mean_squared_error",
    "prediction_interval",
    "r2_score",
    "relative_absolute_error",
    "relative_squared_error",
    "residual_sd",
    "robustness_weights",
    "root_mean_squared_error",
    "root_relative_squared_error",
    "smoother_matrix",
    "standard_errors",
    "tolerance_factor",
    "tolerance_interval",
]
