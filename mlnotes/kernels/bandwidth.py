"""Bandwidths for a Gaussian smoothing kernel: rules of thumb, and leave-one-out searches."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize_scalar
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import Floats, Ints, check_floats
from mlnotes.kernels.bumps import bump_heights, squared_offsets

__all__ = ["likelihood_bandwidth", "rule_of_thumb"]

FACTORS = {"silverman": 0.9, "scott": 1.06}
MOST_HELD_OUT = 1000  # a search leaves out at most this many points, one at a time


def rule_of_thumb(X: ArrayLike, rule: str = "silverman") -> Floats:
    """c min(sd, IQR / 1.34) n^(-1/(d+4)) for each column, as R's `bw.nrd0` and `bw.nrd` for d = 1.

    c is 0.9 for "silverman" and 1.06 for "scott". A vector counts as one column.

    >>> rule_of_thumb([1, 2, 3, 4, 50]).round(4)
    array([0.9736])
    """
    if rule not in FACTORS:
        raise ValueError(f"rule must be 'silverman' or 'scott', not {rule!r}.")
    data = _table(X)
    n, d = data.shape
    if n == 1:
        raise ValueError("1 sample has no spread to set a bandwidth by. Give one as a number.")
    s = spread(data)
    if not s.all():
        raise ValueError(
            f"Column {s.argmin()} of X is constant, so it has no density. "
            "Drop it, or give the bandwidth as a number."
        )
    return FACTORS[rule] * s * n ** (-1 / (d + 4))


def likelihood_bandwidth(X: ArrayLike) -> Floats:
    """The multiple of the rule of thumb with the greatest leave-one-out likelihood.

    Ties can make that likelihood grow without limit, so the search stops at half the usual gap
    between distinct points, and warns if it gets there. Past 1,000 points, an evenly spread 1,000
    of them are each scored against all the rest.

    >>> likelihood_bandwidth([0, 1, 3, 4, 9]).round(1)
    array([3.7])
    """
    data = _table(X)
    start, rows = rule_of_thumb(data), held_out(data)

    def surprise(multiple: float) -> float:
        total = len(rows) * data.shape[1] * np.log(multiple)
        for squares in offsets_to_others(data, rows, multiple * start):
            heights, log_unit = bump_heights(squares, "gaussian")
            total -= np.sum(log_unit + np.log(heights.sum(axis=1)))
        return float(total)

    low, high = search_range(data, rows, start)
    multiple = best_multiple(surprise, low, high)
    if multiple < 1.01 * low:
        warnings.warn(
            "X has so many ties that the likelihood favours a spike on each value. The bandwidth "
            "was stopped at half the gap between values; a rule of thumb may serve better.",
            ConvergenceWarning,
            stacklevel=2,
        )
    return multiple * start


def spread(X: Floats) -> Floats:
    """min(sd, IQR / 1.34) for each column, or the sd alone where ties make the quartiles equal."""
    shifted = X - np.median(X, axis=0)
    reach = np.abs(shifted).max(axis=0)
    scaled = shifted / np.where(reach > 0, reach, 1)  # so that the squares stay in range
    sd = reach * scaled.std(axis=0, ddof=min(1, len(X) - 1))
    lower, upper = np.percentile(shifted, [25, 75], axis=0)
    rounding = 1e-15 * np.abs(np.median(X, axis=0))
    s = np.where(upper - lower > rounding, np.minimum(sd, (upper - lower) / 1.34), sd)
    return np.where(reach > rounding, s, 0)


def held_out(X: Floats) -> Ints:
    """Rows that cover the data evenly: the middle of each of many equal runs, once sorted."""
    count = min(len(X), MOST_HELD_OUT)
    return np.lexsort(X.T)[((np.arange(count) + 0.5) * len(X) / count).astype(int)]


def offsets_to_others(X: Floats, rows: Ints, h: Floats) -> Iterator[Floats]:
    """`squared_offsets` from these rows of X, with each one's own bump moved out of reach."""
    for squares in squared_offsets(X[rows], X, h):
        own, rows = rows[: len(squares)], rows[len(squares) :]
        squares[np.arange(len(own)), own] = np.inf
        yield squares


def search_range(X: Floats, rows: Ints, h: Floats) -> tuple[float, float]:
    """As multiples of h, half the usual gap between distinct points, and twice the greatest."""
    gaps, reach = [], 0.0
    for squares in squared_offsets(X[rows], X, h):
        gaps.append(squares.min(axis=1, where=squares > 1e-16, initial=np.inf))
        reach = max(reach, squares.max())
    return np.sqrt(np.median(np.concatenate(gaps)) / X.shape[1]) / 2, 2 * np.sqrt(reach)


def best_multiple(loss: Callable[[float], float], low: float, high: float) -> float:
    """The loss may have several dips, so find the deepest on a grid before closing in."""
    grid = np.linspace(np.log(low), np.log(high), int(np.clip(1.5 * np.log(high / low), 8, 40)))
    k = int(np.argmin([loss(np.exp(t)) for t in grid]))
    bounds = grid[max(k - 1, 0)], grid[min(k + 1, len(grid) - 1)]
    best = minimize_scalar(lambda t: loss(np.exp(t)), bounds=bounds, options={"xatol": 1e-3})
    return float(np.exp(best.x))


def check_bandwidth(bandwidth: ArrayLike, d: int) -> Floats:
    h = check_floats(bandwidth, "bandwidth", above=0)
    if h.shape not in [(), (d,)]:
        raise ValueError(f"bandwidth must be one number, or one for each of the {d} features.")
    return h.copy()


def _table(X: ArrayLike) -> Floats:
    data = check_floats(X, "X", above=-1e300, below=1e300)
    return check_floats(data[:, None] if data.ndim == 1 else data, "X", ndim=2)
