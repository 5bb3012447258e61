"""Fitting seasonal ARIMA models by maximum likelihood, and forecasting with them."""

import math
import warnings
from collections.abc import Callable
from functools import reduce
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize
from scipy.signal import lfilter, lfiltic
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import EPSILON, Floats, check_count, check_number
from mlnotes.timeseries.arma import ARMA, conditional_errors, exact_errors
from mlnotes.timeseries.correlogram import pacf
from mlnotes.timeseries.kalman import check_size, kalman_filter
from mlnotes.timeseries.levinson import extend_predictor
from mlnotes.timeseries.series import check_no_target, check_series, half_width

__all__ = ["ARIMA", "Profile", "profile_likelihood"]

MOST_LAGS = 120  # the state has a number for each lag, and a filter step costs their cube
EDGE = 8.0  # tanh(8) = 1 - 2e-7 is as near as a partial autocorrelation may come to 1
NUDGE = 1e-8  # for slopes by finite differences


class Profile(NamedTuple):
    loglik: float
    mean: float
    sigma2: float
    residuals: Floats  # innovations, each rescaled to have variance sigma2


def profile_likelihood(w: Floats, process: ARMA, exact: bool, with_mean: bool) -> Profile:
    """The log-likelihood of a process, at the best mean and shock variance for it.

    >>> from mlnotes.timeseries import ARMA
    >>> best = profile_likelihood(np.array([1.0, 3.0]), ARMA.of(), exact=True, with_mean=True)
    >>> float(best.mean), float(best.sigma2)
    (2.0, 1.0)
    """
    columns = np.array([w, np.ones(len(w))]).T
    if exact:
        errors, sd = exact_errors(columns, process)
    else:
        errors, sd = conditional_errors(columns, process), np.ones(1)
    of_w, of_ones = errors.T  # errors are linear in the series
    mean = of_ones @ of_w / (of_ones @ of_ones) if with_mean else 0
    e = of_w - mean * of_ones
    sigma2 = e @ e / len(e)
    if sigma2 == 0:
        raise ValueError("The process fits the series exactly, which leaves no shocks.")
    loglik = -len(e) / 2 * (np.log(2 * np.pi * sigma2) + 1)
    return Profile(loglik - np.log(sd).sum(), mean, sigma2, e)


class ARIMA(BaseEstimator):
    """ARIMA(p, d, q), times a seasonal (P, D, Q) of period s, by exact or conditional likelihood.

    The fit is stationary after differencing, and invertible or on the edge of it. `mean_` is the
    mean of the differenced series, not the intercept. After any differencing it is 0, unless
    `drift` is set. `aic_` counts `sigma2_`, and compares only fits to the same values: those with
    equal d and D and, by the conditional method, equal p and P. A model may reach back at most
    120 steps.

    >>> model = ARIMA((0, 1, 0), drift=True).fit([1, 2, 5, 6, 9])
    >>> model.forecast(2).round(9).tolist()
    [11.0, 13.0]
    """

    def __init__(
        self,
        order: tuple[int, int, int] = (1, 0, 0),
        *,
        seasonal_order: tuple[int, int, int, int] = (0, 0, 0, 0),
        drift: bool = False,
        method: str = "exact",
        max_iter: int = 500,
    ):
        self.order = order
        self.seasonal_order = seasonal_order
        self.drift = drift
        self.method = method
        self.max_iter = max_iter

    def fit(self, y: ArrayLike, target: None = None) -> Self:
        """Fit to equally spaced values with none missing."""
        check_no_target(target)
        y = check_series(y)
        p, d, q, P, D, Q, s = self._orders()
        exact, with_mean = self.method == "exact", bool(self.drift) or d + D == 0
        n_parameters = p + q + P + Q + with_mean + 1
        needed = d + s * D + max(n_parameters + (0 if exact else p + s * P), p + s * P, q + s * Q)
        if len(y) <= needed:
            raise ValueError(f"These orders need more than {needed} values, and y has {len(y)}.")
        w, delta = y, np.ones(1)
        for lag in [1] * d + [s] * D:
            w, delta = w[lag:] - w[:-lag], np.convolve(delta, _polynomial(np.ones(1), lag))
        if np.ptp(w) <= EPSILON * np.abs(y).max() * np.abs(delta).sum():
            raise ValueError("y is constant, after any differencing, so it has no shocks to fit.")
        centre = w.mean() if with_mean else 0.0
        scale = np.abs(w - centre).max()
        check_number(scale, "The spread of y", above=1e-150, below=1e150)
        standard = (w - centre) / scale
        spans = list(pairwise(accumulate([0, p, P, q, Q])))

        def factors(free: Floats) -> list[Floats]:
            partials = np.tanh(free).tolist()
            return [_from_partials(partials[start:stop]) for start, stop in spans]

        def process(free: Floats) -> ARMA:
            ar, seasonal_ar, ma, seasonal_ma = factors(free)
            return ARMA(_product(ar, seasonal_ar, s), _product(ma, seasonal_ma, s))

        def loss(free: Floats) -> float:
            try:
                loglik = profile_likelihood(standard, process(free), exact, with_mean).loglik
            except ValueError:  # no shocks, or several roots within rounding of the unit circle
                loglik = np.nan
            return -loglik / len(w) if math.isfinite(loglik) else 20.0  # worse than any start

        free = self._minimize(loss, _starts(standard, p, P, q, Q))
        if (np.abs(np.tanh(free[: p + P])) > 0.9999).any():
            message = "The fit is on the edge of stationarity. Difference y, or take logarithms."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        self.ar_, self.seasonal_ar_, ma, seasonal_ma = factors(free)
        self.ma_, self.seasonal_ma_, self.process_ = -ma, -seasonal_ma, process(free)
        best = profile_likelihood(standard, self.process_, exact, with_mean)
        self.mean_ = float(centre + scale * best.mean)
        self.sigma2_, self.residuals_ = float(scale**2 * best.sigma2), scale * best.residuals
        self.loglik_ = float(best.loglik - len(best.residuals) * np.log(scale))
        self.aic_ = -2 * self.loglik_ + 2 * n_parameters
        self._delta, self._centred = delta, w - self.mean_
        self._latest = y[: -len(delta) : -1].copy()  # what undoing the differences needs
        return self

    def forecast(self, steps: int = 1) -> Floats:
        """The expected values of the next `steps` observations."""
        return self._forecast(steps)[0]

    def forecast_interval(self, steps: int = 1, level: float = 0.95) -> tuple[Floats, Floats]:
        """Lower and upper limits for each of them, taking the fitted parameters as true."""
        z = half_width(level)
        mean, sd = self._forecast(steps)
        return mean - z * sd, mean + z * sd

    def _forecast(self, steps: int) -> tuple[Floats, Floats]:
        check_is_fitted(self)
        steps = check_count(steps, "steps", at_least=1, at_most=10**6)
        sigma, (phi, theta) = np.sqrt(self.sigma2_), self.process_
        past = np.r_[self._centred / sigma, np.nan]
        check_size(len(past), max(len(phi) - 1, len(theta)))
        try:
            ahead = kalman_filter(past, *self.process_.state_space())
        except ValueError as error:
            message = "The fit is too near the edge of stationarity to forecast. Difference y."
            raise ValueError(message) from error
        m, P = ahead.predicted.mean[-1], ahead.predicted.covariance[-1]
        # Entry j of the next state enters the series j steps later, and echoes through phi.
        w = self.mean_ + sigma * lfilter(m, phi, np.eye(1, steps)[0])
        mean, _ = lfilter([1], self._delta, w, zi=lfiltic([1], self._delta, self._latest))
        whole = np.convolve(phi, self._delta)
        echoes = lfilter([1], whole, np.eye(steps, len(m)), axis=0)
        later_shocks = np.r_[0, ARMA(whole, theta).weights(steps)[:-1] ** 2].cumsum()
        return mean, sigma * np.sqrt((echoes @ P * echoes).sum(axis=1) + later_shocks)

    def _orders(self) -> list[int]:
        if self.method not in ("exact", "conditional"):
            raise ValueError(f'method must be "exact" or "conditional", not {self.method!r}.')
        if self.drift not in (True, False):
            raise ValueError(f"drift must be True or False, not {self.drift!r}.")
        if np.shape(self.order) != (3,) or np.shape(self.seasonal_order) != (4,):
            raise ValueError("order must be (p, d, q), and seasonal_order (P, D, Q, s).")
        given = zip([*self.order, *self.seasonal_order], "pdqPDQs", strict=True)
        p, d, q, P, D, Q, s = (check_count(value, name) for value, name in given)
        s = check_count(s, "The period s", at_least=2) if P + D + Q else 1
        if max(p + s * P, q + s * Q) > MOST_LAGS:
            raise ValueError(f"A model may reach back at most {MOST_LAGS} steps.")
        return [p, d, q, P, D, Q, s]

    def _minimize(self, loss: Callable[[Floats], float], starts: list[Floats]) -> Floats:
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        options = dict(maxiter=max_iter, ftol=1e-13, gtol=1e-6)
        if not starts[0].size:
            return starts[0]
        bounds = [(-EDGE, EDGE)] * len(starts[0])
        nudges = NUDGE * np.eye(len(bounds))

        def with_gradient(free: Floats) -> tuple[float, Floats]:
            """SciPy would take the same differences, but spends longer on it than `loss` does."""
            here = loss(free)
            return here, np.array([(loss(near) - here) / NUDGE for near in free + nudges])

        with np.errstate(all="ignore"):
            runs = [
                optimize.minimize(with_gradient, start, jac=True, bounds=bounds, options=options)
                for start in starts
            ]
        best = min(runs, key=lambda run: run.fun)
        if best.status == 1 or np.abs(best.jac).max() > 1e-3:
            message = "The likelihood is still rising. Raise max_iter, or lower the orders."
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return best.x


def _starts(w: Floats, p: int, P: int, q: int, Q: int) -> list[Floats]:
    """The Yule-Walker fit and, as an MA part brings local maxima, two with roots near 1 and -1."""
    partials = np.zeros((3 if q else 1, p + P + q + Q))
    if p:
        partials[0, :p] = pacf(w, p)[1:].clip(-0.99, 0.99)
        partials[1:, 0] = [0.9, -0.9] if q else []
    if q:
        partials[1:, p + P] = 0.9, -0.9
    return list(np.arctanh(partials))


def _from_partials(partials: list[float]) -> Floats:
    """AR coefficients, which are stationary exactly when these partials lie between -1 and 1."""
    return reduce(extend_predictor, partials, np.empty(0))


def _product(ordinary: Floats, seasonal: Floats, s: int) -> Floats:
    """The polynomial of the ordinary coefficients, times that of any seasonal ones."""
    terms = _polynomial(ordinary, 1)
    return np.convolve(terms, _polynomial(seasonal, s)) if len(seasonal) else terms


def _polynomial(coefficients: Floats, lag: int) -> Floats:
    """1 - c[0] B^lag - c[1] B^(2 lag) - ..."""
    terms = np.zeros(len(coefficients) * lag + 1)
    terms[0], terms[lag::lag] = 1, -coefficients
    return terms
