"""LOWESS: local regression, repeated with less trust in the points that it fits badly."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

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
    noise of one scale: for responses of 0 and 1, or skewed counts, set `robust_steps=0`. They
    are refused if half of the responses are equal and they distrust more than a few others.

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
    if np.sum(trust < 0.99) > max(2, len(trust) / 50):
        _check_noise(responses)
    return level + local_fit(points, centred, trust, queries, window, degree)


def _check_noise(y: Floats) -> None:
    values, counts = np.unique(y, return_counts=True)
    if 2 * counts.max() >= len(y):
        raise ValueError(
            f"At least half of the responses equal {values[counts.argmax()]:g}, so robustness "
            "steps could take the others for outliers. Set robust_steps=0."
        )
