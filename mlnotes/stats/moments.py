"""The centre, spread, lopsidedness and tails of a sample.

Each function takes a vector, or a table whose columns it treats one by one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import EPSILON, Floats, centre, check_count, check_floats

__all__ = ["centre", "kurtosis", "mean_and_std", "skew", "variation", "zscore"]


class Moments(NamedTuple):
    """A unit for each column, and the rest in that unit."""

    unit: Floats
    mean: Floats
    deviations: Floats
    std: Floats
    span: Floats  # from the least value to the greatest


def mean_and_std(a: ArrayLike, *, ddof: int = 0) -> tuple[Floats, Floats]:
    """The mean, and the standard deviation with the divisor n - ddof.

    >>> print(*mean_and_std([1e9 + 1, 1e9 + 2, 1e9 + 3], ddof=1))
    1000000002.0 1.0
    """
    unit, mean, _, std, _ = _summarize(a, ddof)
    return unit * mean, unit * std


def variation(a: ArrayLike, *, ddof: int = 0) -> Floats:
    """The coefficient of variation: the standard deviation over the mean.

    >>> print(variation([8, 12]))
    0.2
    """
    _, mean, _, std, _ = _summarize(a, ddof)
    if np.count_nonzero(mean <= 4 * EPSILON):  # in these units, no more than the data's rounding
        raise ValueError("The coefficient of variation needs a mean that is above zero.")
    return std / mean


def zscore(a: ArrayLike, *, ddof: int = 0) -> Floats:
    """How many standard deviations (with the divisor n - ddof) each value lies above the mean.

    >>> zscore([2, 4, 6], ddof=1)
    array([-1.,  0.,  1.])
    """
    _, _, deviations, std, span = _summarize(a, ddof)
    if np.count_nonzero(span <= 4 * EPSILON):  # such as 0.1 + 0.2 beside 0.3
        raise ValueError("a is constant, or has a constant column: there is no spread to scale by.")
    deviations /= std
    return deviations


def skew(a: ArrayLike) -> Floats:
    """The mean cube of the z-scores, with no correction for the size of the sample.

    >>> print(skew([0, 0, 0, 0, 5]).round(9))
    1.5
    """
    z = zscore(a)
    return np.einsum("i...,i...,i...", z, z, z) / len(z)


def kurtosis(a: ArrayLike, *, fisher: bool = True) -> Floats:
    """The mean fourth power of the z-scores, less the normal distribution's 3 if `fisher`.

    >>> print(kurtosis([0, 1], fisher=False), kurtosis([0, 1]))
    1.0 -2.0
    """
    squares = zscore(a) ** 2
    return np.einsum("i...,i...", squares, squares) / len(squares) - (3 if fisher else 0)


def _summarize(a: ArrayLike, ddof: int) -> Moments:
    values = check_floats(a, "a")
    if values.ndim not in (1, 2):
        raise ValueError(f"a must be a vector or a table, not of the shape {values.shape}.")
    n = len(values)
    if n <= check_count(ddof, "ddof"):
        raise ValueError(f"With ddof={ddof}, a needs more than {ddof} observation(s), not {n}.")
    return scaled_moments(values, ddof)


def scaled_moments(values: Floats, ddof: int) -> Moments:
    """For a vector or table that has been checked already."""
    # NumPy is faster when the longer side of a table is adjacent in memory.
    x = np.array(values, order="F" if len(values) ** 2 >= values.size else "C")
    low, high = x.min(axis=0), x.max(axis=0)
    # Dividing by a power of two is exact, and keeps the squares from overflowing or vanishing.
    unit = np.ldexp(0.5, np.frexp(np.maximum(high, -low))[1])
    x /= unit
    mean, deviations = centre(x)
    variance = np.einsum("i...,i...", deviations, deviations) / (len(x) - ddof)
    return Moments(unit, mean, deviations, np.sqrt(variance), high / unit - low / unit)
