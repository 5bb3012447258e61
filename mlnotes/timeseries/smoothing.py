"""Single, Holt and Holt-Winters smoothing, which are one recursion with parts left out."""

from collections.abc import Iterable, Iterator, ValuesView
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy.signal import lfilter

from mlnotes.core import Floats, check_count, check_floats
from mlnotes.timeseries.series import check_time_order

__all__ = ["Components", "holt_winters"]

Number: TypeAlias = Any  # a float, or an array that runs many settings side by side


class Components(NamedTuple):
    """What smoothing remembers of a series.

    >>> Components(level=10, trend=1, seasons=(3, -3)).forecast(3).tolist()
    [14.0, 9.0, 16.0]
    """

    level: Number
    trend: Number = 0.0
    seasons: tuple[Number, ...] = (0.0,)  # one cycle, starting with the next observation's
    multiplicative: bool = False
    error: Number = 0.0  # of the forecast for the latest observation

    def forecast(self, steps: int) -> Floats:
        """The next `steps` values: a straight line, with the latest cycle repeated on it."""
        return self.path(check_count(steps, "steps", at_least=1, at_most=10**6))

    def path(self, steps: int) -> Floats:
        """The same as `forecast`, without its check on `steps`."""
        h = np.arange(1.0, steps + 1)
        line = self.level + h * self.trend
        seasons = np.array(self.seasons)[np.arange(steps) % len(self.seasons)]
        return line * seasons if self.multiplicative else line + seasons


def holt_winters(
    y: Iterable[Number], start: Components, alpha: Number, beta: Number = 0, gamma: Number = 0
) -> Iterator[Components]:
    """Forecast each value, then correct every component by its share of the error.

    >>> from mlnotes.timeseries import Components
    >>> [state.level for state in holt_winters([8, 8], Components(0), alpha=0.5)]
    [0, 4.0, 6.0]
    """
    yield start
    level, trend, seasons, multiplicative, _ = start
    for value in _checked(y):
        base, season = level + trend, seasons[0]
        if multiplicative:
            error = value - base * season
            level_error, season_error = error / season, error / base
        else:
            error = level_error = season_error = value - base - season
        level = base + alpha * level_error
        trend = trend + alpha * beta * level_error
        seasons = seasons[1:] + (season + gamma * season_error,)
        yield Components(level, trend, seasons, multiplicative, error)


def _checked(y: Any) -> Iterable[Number]:
    """Plain floats, which Python adds faster than NumPy's, or a row of a table for each time."""
    if isinstance(y, Iterator | ValuesView):  # a stream is checked as it comes
        return (check_floats(value, "y")[()] for value in y)
    check_time_order(y)
    values = check_floats(y, "y")
    return values.tolist() if values.ndim == 1 else values


def differenced(values: Number, period: int, trend: bool) -> Number:
    """Less the value a period before, if any, and for a trend differenced once more."""
    w = np.array(values)
    for lag in (period, 1) if trend else (period,):
        w[lag:] = w[lag:] - w[:-lag]
    return w


def additive_errors(
    w: Floats, period: int, trend: bool, alpha: Number, beta: Number, gamma: Number
) -> Number:
    """The errors of additive `holt_winters`, from the `differenced` misses of its start's path.

    The recursion is linear, so each miss is its error plus echoes of the earlier ones:
    misses = psi(B) errors. Differencing makes psi finite, and a linear filter then inverts it.
    """
    psi = [1] + [alpha + h * alpha * beta for h in range(1, period + trend + 1)]
    psi[period] += gamma
    return lfilter([1], differenced(psi, period, trend), w)


def first_guess(y: Floats, trend: bool, period: int, multiplicative: bool) -> Components:
    """The components just before y[0], from the first two cycles or the first four values."""
    if period == 1:
        slope = float(y[3] - y[0]) / 3 if trend else 0.0
        return Components(float(y[0]) - slope, slope)
    cycles = y[: 2 * period].reshape(2, period)
    slope = float(np.mean(cycles[1] - cycles[0])) / period if trend else 0.0
    level = float(cycles.mean()) - slope * (period + 0.5)
    line = level + slope * np.arange(1, 2 * period + 1).reshape(2, period)
    seasons = cycles.sum(0) / line.sum(0) if multiplicative else (cycles - line).mean(0)
    return Components(level, slope, tuple(seasons.tolist()), multiplicative)
