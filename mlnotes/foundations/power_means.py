"""Weighted power means, from the minimum through the geometric mean to the maximum."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number

__all__ = ["gmean", "hmean", "pmean", "power_mean"]

# Below this, r * log(x) would underflow, and no float tells the mean from the geometric one.
NEGLIGIBLE_EXPONENT = 1e-290


def power_mean(x: Floats, w: Floats, r: float, pivot: Floats) -> Floats:
    """M_r down the first axis, for finite r and weights w that sum to 1.

    The pivot is the largest x if r > 0 and otherwise the smallest, so that
    every (x / pivot)^r is at most 1. `pmean` checks the input and finds it.

    >>> print(power_mean(np.array([1.0, 7.0]), np.array([0.5, 0.5]), 2, np.array(7.0)).round(9))
    5.0
    """

    def average(values: Floats) -> Floats:
        return (w * values).sum(axis=0)

    if r >= 1:
        return pivot * average((x / pivot) ** r) ** (1 / r)
    if r <= -1:
        return pivot / average((pivot / x) ** -r) ** (-1 / r)
    if abs(r) < NEGLIGIBLE_EXPONENT:
        return np.exp(average(np.log(x)))

    # Powers close to 1 differ only in their last digits, so carry power - 1.
    log_powers = r * (np.log(x) - np.log(pivot))
    excess = average(np.expm1(log_powers))
    log_average = np.log1p(excess)
    if np.count_nonzero(excess < -0.5):  # here it is 1 + excess that would lose digits
        direct = np.log(average(np.exp(log_powers)))
        log_average = np.where(excess < -0.5, direct, log_average)
    return np.exp(np.log(pivot) + log_average / r)


def pmean(
    a: ArrayLike, p: float, *, axis: int | None = 0, weights: ArrayLike | None = None
) -> Floats | float:
    """The power mean (sum of w a^p)^(1/p) of non-negative numbers, with w scaled to sum to 1.

    The exponents 0, -inf and inf give the limits: the geometric mean, the minimum and the maximum.
    A zero in `a` makes the mean 0 if p <= 0, and a value of weight 0 is left out. Give one weight
    for each position along `axis`, or one for each value. (SciPy 1.17 lays a list of weights along
    the last axis, whatever `axis` is.) `axis=None` averages everything.

    >>> [round(pmean([1, 4], p), 3) for p in (-np.inf, -1, 0, 1, 2, np.inf)]
    [1.0, 1.6, 2.0, 2.5, 2.915, 4.0]
    """
    r = p if isinstance(p, float | np.floating) and math.isinf(p) else check_number(p, "p")
    x, w, some_left_out = _line_up(a, weights, axis)
    low, high = _extremes(x, "a")
    if some_left_out:
        low = x.min(axis=0, where=w > 0, initial=np.inf)
        high = x.max(axis=0, where=w > 0, initial=0)
        x = x.clip(low, high)  # so that a value of weight 0 cannot overflow
    mean = pivot = high if r >= NEGLIGIBLE_EXPONENT else low
    if math.isfinite(r):
        with np.errstate(all="ignore"):  # log(0) = -inf is meant
            mean = power_mean(x, w, r, pivot)
        # Rounding must not leave the range. A zero pivot gives NaN, which fmax turns into low = 0.
        mean = np.fmin(np.fmax(mean, low), high)
    return mean if x.ndim > 1 else float(mean)


def gmean(
    a: ArrayLike, axis: int | None = 0, *, weights: ArrayLike | None = None
) -> Floats | float:
    """The geometric mean, which is `pmean` with p = 0.

    >>> round(gmean([1.5, 0.5]), 3)
    0.866
    """
    return pmean(a, 0, axis=axis, weights=weights)


def hmean(
    a: ArrayLike, axis: int | None = 0, *, weights: ArrayLike | None = None
) -> Floats | float:
    """The harmonic mean, which is `pmean` with p = -1.

    >>> round(hmean([10, 40], weights=[75, 25]), 2)
    12.31
    """
    return pmean(a, -1, axis=axis, weights=weights)


def _line_up(
    a: ArrayLike, weights: ArrayLike | None, axis: int | None
) -> tuple[Floats, Floats, bool]:
    """The values with `axis` first, weights that broadcast and sum to 1, and whether any is 0."""

    def axis_first(array: Floats) -> Floats:
        return array.ravel() if axis is None else np.moveaxis(array, axis, 0) if axis else array

    values = check_floats(a, "a")
    values = values if values.ndim else values[None]
    x = axis_first(values)
    if weights is None:
        return x, np.array(1 / len(x)), False
    w = check_floats(weights, "weights")
    if w.shape == values.shape:
        w = axis_first(w)
    elif w.shape in [(len(x),), (len(x), 1)]:
        w = w.reshape((-1,) + (1,) * (x.ndim - 1))
    else:
        raise ValueError(
            f"weights has the shape {w.shape}. Give {len(x)} weights, or one for each value of a."
        )
    if isinstance(a, pd.Series | pd.DataFrame) and isinstance(weights, pd.Series | pd.DataFrame):
        labels = a.axes if a.shape == weights.shape else [a.axes[axis or 0]]
        if not all(map(pd.Index.equals, labels, weights.axes)):
            raise ValueError("weights must have the labels of a, in the same order. Use .reindex.")
    _, heaviest = _extremes(w, "weights")
    if not (heaviest.all() if heaviest.ndim else heaviest):
        raise ValueError("The weights of a mean must not all be zero.")
    w = w / heaviest  # so that their sum cannot overflow
    w /= w.sum(axis=0)
    return x, w, bool(np.count_nonzero(w) < w.size)


def _extremes(x: Floats, name: str) -> tuple[Floats, Floats]:
    """The least and the greatest down the first axis, of values that must not be negative."""
    least: Any = x.flat[x.argmin()]
    if least < 0:
        raise ValueError(f"Each value of {name} must be at least 0, not {least}.")
    return (least, x[x.argmax()]) if x.ndim == 1 else (x.min(axis=0), x.max(axis=0))
