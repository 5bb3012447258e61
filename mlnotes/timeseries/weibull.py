"""Lifetimes whose hazard is a power of age, fitted by maximum likelihood."""

import math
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
    u, u_events, longest = _log_times(times, observed)
    mean_u = float(u_events.sum()) / len(u_events)
    powers = np.array([np.ones(len(u)), u, u * u])
    # The slope of the profile log-likelihood in k falls from above 0 at `low` to mean_u < 0.
    low, high, k = -0.5 / mean_u, math.inf, -1 / mean_u
    while True:
        # The weights are t^k, in units of the longest time so as not to overflow.
        total, first, second = powers.dot(np.exp(k * u)).tolist()
        mean, variance = first / total, second / total - (first / total) ** 2
        slope = 1 / k + mean_u - mean
        low, high = (k, high) if slope > 0 else (low, k)
        step = slope / (1 / k**2 + variance)  # Newton's
        if min(abs(step), high - low) <= 4 * EPSILON * k:
            break
        k = k + step if low < k + step < high else (low + high) / 2
    log_stretch = math.log(total / len(u_events)) / k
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
    (digits, power), (unit_digits, unit_power) = np.frexp(t), math.frexp(unit)
    with np.errstate(divide="ignore"):
        return np.log(digits / unit_digits) + (power - unit_power) * math.log(2)


def _log_times(times: ArrayLike, observed: ArrayLike) -> tuple[Floats, Floats, float]:
    """The logarithms of all the times and of the events', over the longest; and the longest."""
    t, seen = check_lifetimes(times, observed)
    events, longest = seen == 1, float(t.max())
    earliest = t[events].min(initial=np.inf)
    if earliest == 0:
        raise ValueError("An event at time 0 makes the Weibull likelihood unbounded.")
    if earliest >= longest * (1 - 4 * EPSILON):
        raise ValueError("The likelihood has no maximum without an event before the longest time.")
    u = _log_ratio(t, longest)
    return u[t > 0], u[events], longest  # censored at 0 says nothing
