"""Choosing the constants of exponential smoothing by their one-step forecast errors."""

import warnings
from array import array
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage, optimize
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import EPSILON, Floats, check_count, check_number
from mlnotes.timeseries.series import check_no_target, check_series
from mlnotes.timeseries.smoothing import (
    Number,
    additive_errors,
    differenced,
    first_guess,
    holt_winters,
)

__all__ = ["ExponentialSmoothing"]

GRID = np.array([0.001, 0.01, 0.04, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98])
MOST_STEPS = 200
MOST_WORK = 10**9  # the length of y times the period, as each step passes a whole cycle along


class ExponentialSmoothing(BaseEstimator):
    """Smooth a level, a trend if asked, and "additive" or "multiplicative" seasons of a period.

    Constants left as None are fitted by least squares, with alpha and beta in [0, 1] and gamma
    in [0, 1 - alpha]. They mean what they do in statsmodels. The start is read from the first
    two cycles or, without seasons, the first value and (for a trend) the first three changes.
    `fitted_[t]` forecasts y[t]; `level_[t]`, `trend_[t]` and `season_[t]` have seen it.
    The length of y times the period may be at most a billion.

    >>> ExponentialSmoothing(trend=True).fit([1, 3, 5, 7]).forecast(2).tolist()
    [9.0, 11.0]
    """

    def __init__(
        self,
        *,
        trend: bool = False,
        seasonal: str | None = None,
        period: int | None = None,
        alpha: float | None = None,
        beta: float | None = None,
        gamma: float | None = None,
    ):
        self.trend = trend
        self.seasonal = seasonal
        self.period = period
        self.alpha = alpha
        self.beta = beta
        self.gamma = gamma

    def fit(self, y: ArrayLike, target: None = None) -> Self:
        """Fit to equally spaced values with none missing."""
        check_no_target(target)
        period, given = self._settings()
        y = check_series(y, at_least=max(2 * period, 4 if self.trend else 2))
        check_count(len(y) * period, "The length of y times the period", at_most=MOST_WORK)
        multiplicative = self.seasonal == "multiplicative"
        if multiplicative and y.min() <= 0:
            raise ValueError("Multiplicative seasons need every value of y to be positive.")
        size = check_number(np.abs(y).max() or 1, "The size of y", above=1e-100, below=1e100)
        start = first_guess(y, self.trend, period, multiplicative)
        floor = (EPSILON * size) ** 2  # so that a perfect fit has a logarithm

        def constants(shares: Sequence[Number]) -> tuple[Number, Number, Number]:
            (alpha, beta, gamma), free = given, iter(shares)
            alpha = next(free) * (1 - (gamma or 0)) if alpha is None else alpha
            beta = next(free) if beta is None else beta
            return alpha, beta, next(free) * (1 - alpha) if gamma is None else gamma

        w = differenced(y - start.path(len(y)), period, self.trend)

        def loss(shares: Number) -> Number:
            settings = getattr(shares[0], "size", 1)
            # A linear filter is quickest, unless there are many settings to run side by side.
            if multiplicative or settings > min(len(y) / 8, 200):
                states = holt_winters(y, start, *constants(shares))
                return np.log(sum(state.error * state.error for state in states) + floor)
            if settings > 1:
                each = np.reshape(shares, (len(shares), -1)).T.tolist()
                return np.reshape([loss(one) for one in each], shares[0].shape)
            errors = additive_errors(w, period, self.trend, *constants(shares))
            return np.log(errors.dot(errors) + floor)

        sunk = "The trend line of y reaches 0. Fit additive seasons to log(y)."
        try:
            with np.errstate(all="ignore"):  # some constants make the errors grow without bound
                best = constants(_minimize(loss, given.count(None)))
            rows = array("d")
            for state in holt_winters(y, start, *best):
                rows.fromlist([state.level, state.trend, state.seasons[-1], state.error])
        except ZeroDivisionError:
            raise ValueError(sunk) from None
        level, trend, season, error = np.reshape(rows, (-1, 4)).T
        if multiplicative and not (level + trend > 0).all():
            raise ValueError(sunk)
        if not np.abs(error).max() < 1e3 * size:
            raise ValueError("These constants make the errors grow without bound. Lower beta.")
        self.alpha_, self.beta_, self.gamma_ = best
        self.level_, self.trend_, self.season_ = level[1:], trend[1:], season[1:]
        self.fitted_, self.sse_ = y - error[1:], float(error @ error)
        self.start_, self.state_ = start, state
        return self

    def forecast(self, steps: int = 1) -> Floats:
        """Forecasts of the next `steps` observations."""
        check_is_fitted(self)
        return self.state_.forecast(steps)

    def _settings(self) -> tuple[int, list[float | None]]:
        """The period, and each constant: None if it is to be fitted, 0 if its part is absent."""
        if self.trend not in (True, False):
            raise ValueError(f"trend must be True or False, not {self.trend!r}.")
        if self.seasonal not in (None, "additive", "multiplicative"):
            raise ValueError('seasonal must be None, "additive" or "multiplicative".')
        if not self.trend and self.beta is not None:
            raise ValueError("beta needs trend=True.")
        if not self.seasonal and (self.period is not None or self.gamma is not None):
            raise ValueError('period and gamma need seasonal="additive" or "multiplicative".')
        asked = dict(
            alpha=self.alpha,
            beta=self.beta if self.trend else 0,
            gamma=self.gamma if self.seasonal else 0,
        )
        given = [
            None if value is None else check_number(value, name, at_least=0, at_most=1)
            for name, value in asked.items()
        ]
        if (given[0] or 0) + (given[2] or 0) > 1 + 1e-12:
            raise ValueError("gamma must be at most 1 - alpha. It is Winters' times 1 - alpha.")
        return check_count(self.period, "period", at_least=2) if self.seasonal else 1, given


def _minimize(loss: Callable[[Sequence[Number]], Number], count: int) -> list[float]:
    """Search the unit cube: a grid in one pass, then descents from its three deepest hollows."""
    if count == 0:
        return []

    def with_gradient(x: Floats) -> tuple[float, Floats]:
        # f(x + ih) = f(x) + ih f'(x) for tiny h, with no difference to lose digits in.
        f = np.array([loss(z) for z in (x + 1e-12j * np.eye(count)).tolist()])
        return (f[0].real, f.imag * 1e12) if np.isfinite(f).all() else (1e3, np.zeros(count))

    mesh = np.meshgrid(*[GRID] * count)
    heights = np.fmin(loss(mesh), np.inf)  # NaN becomes infinite
    hollows = heights == ndimage.minimum_filter(heights, size=3)
    starts = np.stack(mesh, axis=-1)[hollows][heights[hollows].argsort()[:3]]
    options = dict(maxiter=MOST_STEPS, ftol=1e-13, gtol=1e-7)
    runs = [
        optimize.minimize(with_gradient, x, jac=True, bounds=[(0, 1)] * count, options=options)
        for x in starts
    ]
    best = min(runs, key=lambda run: run.fun)
    if best.status == 1:
        message = "The search for the constants stopped early. Fix one of them by hand."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return best.x.tolist()
