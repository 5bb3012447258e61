"""Lifetimes whose hazard is a power of age, fitted by maximum likelihood."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import EPSILON, Floats, check_floats, check_number
from mlnotes.timeseries.survival import check_lifetimes

__all__ = ["Weibull", "fit_weibull"]


class Weibull(NamedTuple):
    """SciPy's `weibull_min(c=shape, scale=scale)`.

    >>> Weibull(shape=2, scale=10).hazard([5, 10]).round(3)
    array([0.1, 0.2])
    """

    shape: float
    scale: float

    def cumulative_hazard(self, t: ArrayLike) -> Floats:
        k = check_number(self.shape, "shape", above=0)
        scale = check_number(self.scale, "scale", above=0)
        with np.errstate(over="ignore"):
            return np.exp(k * _log_ratio(check_floats(t, "t", at_least=0), scale))

    def hazard(self, t: ArrayLike) -> Floats:
        """At ages above 0, since at 0 it may be infinite."""
        t = check_floats(t, "t", above=0)
        return self.shape * self.cumulative_hazard(t) / t

    def survival(self, t: ArrayLike) -> Floats:
        return np.exp(-self.cumulative_hazard(t))


def fit_weibull(times: ArrayLike, observed: ArrayLike) -> Weibull:
    """The most likely Weibull distribution. `observed` is 0 where a time is censored, else 1.

    There must be an event before the longest time, and none at time 0.

    >>> np.round(fit_weibull([2, 3, 5, 8], observed=[1, 1, 1, 0]), 2).tolist()
    [1.6, 5.79]
    """
    from scipy.optimize import brentq  # slow to import

    u, u_events, longest = _log_times(times, observed)
    mean_u = u_events.mean()

    def slope(k: float) -> float:
        weights = np.exp(k * u)  # t^k, in units of the longest time so as not to overflow
        return float(1 / k + mean_u - weights @ u / weights.sum())

    low = -0.5 / mean_u  # the slope is positive here, and falls to mean_u < 0
    while slope(2 * low) > 0:
        low *= 2
    k = brentq(slope, low, 2 * low, xtol=EPSILON * low)
    log_stretch = np.log(np.exp(k * u).sum() / len(u_events)) / k
    with np.errstate(over="ignore"):
        half = np.exp(log_stretch / 2)  # in two factors, since the whole may be out of range
        scale = float(longest * half * half)
    if not 0 < scale < np.inf:
        raise ValueError(
            "The times span so many powers of ten that the fitted scale is beyond the range of a "
            "float. Look for a placeholder among them, such as 1e-300 for 0."
        )
    return Weibull(k, scale)


def _log_ratio(t: Floats, unit: float) -> Floats:
    """log(t / unit), also where the ratio itself is beyond the range of a float."""
    (digits, power), (unit_digits, unit_power) = np.frexp(t), np.frexp(unit)
    with np.errstate(divide="ignore"):
        return np.log(digits / unit_digits) + (power - unit_power) * np.log(2)


def _log_times(times: ArrayLike, observed: ArrayLike) -> tuple[Floats, Floats, float]:
    """The logarithms of all the times and of the events', over the longest; and the longest."""
    t, seen = check_lifetimes(times, observed)
    if seen[t == 0].any():
        raise ValueError("An event at time 0 makes the Weibull likelihood unbounded.")
    t, seen, longest = t[t > 0], seen[t > 0], float(t.max())  # censored at 0 says nothing
    if not seen[t < longest * (1 - 4 * EPSILON)].any():
        raise ValueError("The likelihood has no maximum without an event before the longest time.")
    u = _log_ratio(t, longest)
    return u, u[seen == 1], longest
