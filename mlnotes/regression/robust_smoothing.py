"""LOWESS: local regression, repeated with less trust in the points that it fits badly."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.blas import dnrm2 as length  # never overflows by squaring

from mlnotes.core import EPSILON, Floats, check_count, check_same_order
from mlnotes.regression.local_polynomial import Window, check_values, local_fit

__all__ = ["lowess", "robustness_weights"]


def robustness_weights(x: Floats, y: Floats, window: Window, degree: int) -> Iterator[Floats]:
    """Trust every point, then keep refitting and trusting each by its residual.

    >>> from mlnotes.regression import Window
    >>> y = np.array([1.0, -1, 1, -1, 20, 1, -1, 1, -1])
    >>> run = robustness_weights(np.arange(9.0), y, Window(1, "uniform"), 0)
    >>> print(next(run)[4], next(run)[4].round(1))
    1.0 0.0
    """
    # Residuals below this size are rounding error, even if most of them are exactly zero.
    rounding = 1000 * EPSILON * np.median(np.unique(np.abs(y))) + np.finfo(float).tiny
    trust = np.ones(len(x))
    while True:
        yield trust
        residuals = np.abs(y - local_fit(x, y, trust, x, window, degree))
        cutoff = 6 * max(np.median(residuals), rounding)
        trust = (1 - (np.minimum(residuals, cutoff) / cutoff) ** 2) ** 2


def lowess(
    x: ArrayLike,
    y: ArrayLike,
    frac: float = 2 / 3,
    robust_steps: int = 3,
    *,
    degree: int = 1,
    kernel: str = "tricube",
    radius: float | None = None,
    at: ArrayLike | None = None,
) -> Floats:
    """The local regression of y on x, at each x in the order given or at the queries `at`.

    `frac`, `kernel` and `radius` are those of `Window`. The local polynomial has `degree` 0, 1 or
    2, or less in a window that holds too few distinct x. Robustness steps assume symmetric
    noise of one scale: for responses of 0 and 1, or skewed counts, set `robust_steps=0`. If
    half of the responses are equal, the steps are refused where they drag the curve away from the
    rest. More than a few outliers on one side of a flat line look like that too. If one
    stretch is far noisier than the rest, the steps can roughen the curve there without a refusal.

    The windows may hold a billion points in all, and a query may lie up to 100,000 radii beyond
    the data.

    >>> lowess([1, 1, 2, 2, 3, 3], [0, 2, 5, 7, 1, 3], frac=0.4, robust_steps=0)
    array([1., 1., 6., 6., 2., 2.])
    """
    check_same_order(x, y)
    points, responses = check_values(x, "x"), check_values(y, "y")
    if len(points) != len(responses):
        raise ValueError(f"x has {len(points)} values, but y has {len(responses)}.")
    window = Window(frac, kernel, radius)
    queries = window.check_queries(points, at)
    degree = check_count(degree, "degree", at_most=2)
    steps = check_count(robust_steps, "robust_steps", at_most=100)

    level = np.median(responses)  # a large offset would cost digits
    centred = responses - level
    trust = next(islice(robustness_weights(points, centred, window, degree), steps, None))
    if _more_than_a_few(trust < 0.99):
        value, count = _commonest(responses)
        if 2 * count >= len(trust) and _drags(points, responses - value, trust, window, degree):
            raise ValueError(
                f"At least half of the responses equal {value:g}, and robustness steps take the "
                "others for outliers. Set robust_steps=0."
            )
    return level + local_fit(points, centred, trust, queries, window, degree)


def _commonest(y: Floats) -> tuple[float, int]:
    values, counts = np.unique(y, return_counts=True)
    return values[counts.argmax()], counts.max()


def _more_than_a_few(marked: NDArray[np.bool_]) -> bool:
    return bool(np.count_nonzero(marked) > max(2, len(marked) / 50))


def _drags(x: Floats, y: Floats, trust: Floats, window: Window, degree: int) -> bool:
    """Whether the trust leads to a worse fit, with residuals that lean to one side.

    The responses are measured from their commonest value.
    """
    plain, robust = (local_fit(x, y, t, x, window, degree) for t in (np.ones(len(x)), trust))
    before, after, height = y - plain, y - robust, np.ptp(plain)
    # First the visible responses that the curve misses by over half. Taken on their own, and by
    # their signs, they cannot hide behind a taller feature or a wild value elsewhere.
    missed = (np.abs(y) > height / 20) & (np.abs(after) > np.abs(y) / 2)
    if (
        _more_than_a_few(missed)
        and length(after[missed]) > 1.05 * length(before[missed])
        and _leans(x, np.sign(after) * missed)
    ):
        return True
    # Then the curve as a whole.
    if np.abs(robust - plain).max() <= height / 10 or length(after) <= length(before):
        return False
    one_sided = not y.min() < 0 < y.max()  # as with counts, whose noise cannot be symmetric
    return one_sided or _leans(x, after)


def _leans(x: Floats, residuals: Floats) -> bool:
    """Whether one sign prevails over some stretch of x."""
    totals = np.bincount(np.unique(x, return_inverse=True)[1], residuals).cumsum()
    lean = max(totals.max(), 0) - min(totals.min(), 0)
    # With random signs, the running total spans 2.5 times the residuals' length once in twenty.
    return bool(lean > min(2.5 * length(residuals), np.abs(residuals).sum() / 2))
