"""The centre, spread, lopsidedness and tails of a sample.

Each function takes a vector, or a table whose columns it treats one by one.
"""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import EPSILON, Floats, centre, check_count, check_floats

__all__ = ["centre", "kurtosis", "mean_and_std", "skew", "variation", "zscore"]


def mean_and_std(a: ArrayLike, *, ddof: int = 0) -> tuple[Floats, Floats]:
    """The mean, and the standard deviation with the divisor n - ddof.

    >>> print(*mean_and_std([1e9 + 1, 1e9 + 2, 1e9 + 3], ddof=1))
    1000000002.0 1.0
    """
    unit, mean, _, std = _summarize(a, ddof)
    return unit * mean, unit * std


def variation(a: ArrayLike, *, ddof: int = 0) -> Floats:
    """The coefficient of variation: the standard deviation over the mean.

    >>> print(variation([8, 12]))
    0.2
    """
    _, mean, _, std = _summarize(a, ddof)
    if np.any(mean <= 4 * EPSILON):  # in these units, no more than the rounding of the data
        raise ValueError("The coefficient of variation needs a mean that is above zero.")
    return std / mean


def zscore(a: ArrayLike, *, ddof: int = 0) -> Floats:
    """How many standard deviations (with the divisor n - ddof) each value lies above the mean.

    >>> zscore([2, 4, 6], ddof=1)
    array([-1.,  0.,  1.])
    """
    _, _, deviations, std = _summarize(a, ddof)
    if np.any(np.ptp(deviations, axis=0) <= 4 * EPSILON):  # such as 0.1 + 0.2 beside 0.3
        raise ValueError("a is constant, or has a constant column: there is no spread to scale by.")
    deviations /= std
    return deviations


def skew(a: ArrayLike) -> Floats:
    """The mean cube of the z-scores, with no correction for the size of the sample.

    >>> print(skew([0, 0, 0, 0, 5]).round(9))
    1.5
    """
    z = zscore(a)
    return np.mean(z**2 * z, axis=0)


def kurtosis(a: ArrayLike, *, fisher: bool = True) -> Floats:
    """The mean fourth power of the z-scores, less the normal distribution's 3 if `fisher`.

    >>> print(kurtosis([0, 1], fisher=False), kurtosis([0, 1]))
    1.0 -2.0
    """
    z = zscore(a)
    return np.mean((z**2) ** 2, axis=0) - (3 if fisher else 0)


def _summarize(a: ArrayLike, ddof: int) -> tuple[Floats, Floats, Floats, Floats]:
    """A unit for each column, and in that unit its mean, deviations and spread."""
    values = check_floats(a, "a")
    if values.ndim not in (1, 2):
        raise ValueError(f"a must be a vector or a table, not of the shape {values.shape}.")
    n = len(values)
    if n <= check_count(ddof, "ddof"):
        raise ValueError(f"With ddof={ddof}, a needs more than {ddof} observation(s), not {n}.")
    # NumPy is faster when the longer side of a table is adjacent in memory.
    x = np.array(values, order="F" if n * n >= values.size else "C")
    # Dividing by a power of two is exact, and keeps the squares from overflowing or vanishing.
    unit = np.ldexp(0.5, np.frexp(np.maximum(x.max(axis=0), -x.min(axis=0)))[1])
    x /= unit
    mean, deviations = centre(x)
    squares = np.square(deviations, out=x)
    return unit, mean, deviations, np.sqrt(squares.sum(axis=0) / (n - ddof))
