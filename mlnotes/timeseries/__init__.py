"""Stochastic processes, smoothing, filtering and forecasting."""

from mlnotes.timeseries.arima import ARIMA, Profile, profile_likelihood
from mlnotes.timeseries.arma import ARMA, conditional_errors, exact_errors
from mlnotes.timeseries.correlogram import acf, ljung_box, pacf
from mlnotes.timeseries.kalman import (
    Correction,
    Filtered,
    kalman_correct,
    kalman_filter,
    kalman_predict,
)
from mlnotes.timeseries.levinson import Predictor, durbin_levinson, extend_predictor
from mlnotes.timeseries.rts_smoother import kalman_smoother
from mlnotes.timeseries.smoothing import Components, holt_winters
from mlnotes.timeseries.smoothing_estimator import ExponentialSmoothing
from mlnotes.timeseries.state_space import Belief, StateSpace
from mlnotes.timeseries.survival import LifeTable, hazard_rates, kaplan_meier
from mlnotes.timeseries.vector_autoregression import (
    VAR,
    companion,
    impulse_responses,
    lagged,
    run_var,
)
from mlnotes.timeseries.weibull import Weibull, fit_weibull

__all__ = [
    "ARIMA",
    "ARMA",
    "Belief",
    "Components",
    "Correction",
    "ExponentialSmoothing",
    "Filtered",
    "LifeTable",
    "Predictor",
    "Profile",
    "StateSpace",
    "VAR",
    "Weibull",
    "acf",
    "companion",
    "conditional_errors",
    "durbin_levinson",
    "exact_errors",
    "extend_predictor",
    "fit_weibull",
    "hazard_rates",
    "holt_winters",
    "impulse_responses",
    "kalman_correct",
    "kalman_filter",
    "kalman_predict",
    "kalman_smoother",
    "kaplan_meier",
    "lagged",
    "ljung_box",
    "pacf",
    "profile_likelihood",
    "run_var",
]
