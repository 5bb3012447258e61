"""Least squares by small steps: on all the rows at once, or on one row at a time.

Both generators yield θ, the start first, and never end: use `mlnotes.core.take`. For an intercept,
give X a column of ones.
"""

from collections.abc import Iterator
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number, check_same_order
from mlnotes.regression.linear_model import check_data

__all__ = ["batch_descent", "lms"]

LARGEST = 1e100
DIVERGES = "The steps diverge. Lower the rate, or standardize X."


def batch_descent(
    X: ArrayLike, y: ArrayLike, rate: float, start: ArrayLike | None = None
) -> Iterator[Floats]:
    """Step against the gradient of ‖y - Xθ‖² / 2n, and yield each θ, without end.

    >>> steps = batch_descent([[1], [1]], [2, 6], rate=0.5)
    >>> [next(steps).item() for _ in range(3)]
    [0.0, 2.0, 3.0]
    """
    X, y, rate, theta = _check(X, y, rate, start)
    while True:
        yield _bounded(theta)
        theta = theta + rate * (X.T @ (y - X @ theta)) / len(y)


def lms(
    X: ArrayLike, y: ArrayLike, rate: float, start: ArrayLike | None = None, decay: float = 0
) -> Iterator[Floats]:
    """Go round the rows in order, correcting for each at the rate `rate / (1 + decay t)`.

    >>> steps = lms([[1], [1]], [2, 6], rate=0.5)
    >>> [next(steps).item() for _ in range(3)]
    [0.0, 1.0, 3.5]
    """
    X, y, rate, theta = _check(X, y, rate, start)
    decay = check_number(decay, "decay", at_least=0)
    for t, i in enumerate(cycle(range(len(y)))):
        yield theta
        x = X[i]
        error = y.item(i) - float(x.dot(theta))
        if not abs(error) < LARGEST:
            raise ValueError(DIVERGES)
        theta = theta + rate / (1 + decay * t) * error * x


def _check(
    X: ArrayLike, y: ArrayLike, rate: float, start: ArrayLike | None
) -> tuple[Floats, Floats, float, Floats]:
    check_same_order(X, start, axis=-1)
    X, y = check_data(X, y)
    theta = np.zeros(X.shape[1]) if start is None else check_floats(start, "start", ndim=1).copy()
    if len(theta) != X.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but start has {len(theta)} values.")
    return X, y, check_number(rate, "rate", above=0), theta


def _bounded(theta: Floats) -> Floats:
    if not np.vdot(theta, theta) < LARGEST**2:
        raise ValueError(DIVERGES)
    return theta
