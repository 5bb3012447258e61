"""The columns of a table: their middles and lengths, and how finely they were stored."""

from typing import Any

import numpy as np

from mlnotes.core.types import EPSILON, Floats

COARSE_PRECISION = {np.float16: 2.0**-10, np.float32: 2.0**-23}


def centre(values: Floats, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The (weighted) mean of a vector, or of each column of a table; and the deviations from it.

    The deviations stay accurate under any offset, and those of a constant column are exactly
    zero. `values` must be an array of floats already, and `weights` has one entry for each row.

    >>> centre(np.array([[1e15 + 1, 0.1], [1e15 + 2, 0.1], [1e15 + 6, 0.1]]))[1]
    array([[-2.,  0.],
           [-1.,  0.],
           [ 3.,  0.]])
    """
    if weights is None:  # a constant column's few last bits then add up exactly in `error`
        weights, total = np.ones(len(values)), float(len(values))
        rough = weights @ values / total
    else:
        rough, total = rough_mean(values, weights), weights.sum()
    deviations = values - rough
    error = weights @ deviations / total  # zero, but for the rounding of the rough mean
    deviations -= error
    return rough + error, deviations


def rough_mean(values: Floats, weights: Floats) -> Floats:
    """The column means to within rounding, and exactly for a constant column."""
    mean, value = weights @ values / weights.sum(), values[weights.argmax()]
    return np.where(abs(mean - value) <= 2 * len(values) * EPSILON * abs(value), value, mean)


def column_precision(values: Any, n: int) -> list[float]:
    """The relative precision in which each of n columns was stored, before any conversion.

    A DataFrame has a type for each column. Anything but float16 and float32 counts as float64.

    >>> column_precision(np.ones((3, 2), dtype=np.float16), 2)
    [0.0009765625, 0.0009765625]
    """
    dtypes = values.dtypes if hasattr(values, "columns") else [np.asarray(values).dtype] * n
    return [COARSE_PRECISION.get(dtype.type, EPSILON) for dtype in dtypes]


def column_lengths(A: Floats) -> Floats:
    """Euclidean lengths. hypot is slow, so it takes only the columns that cannot be squared."""
    lengths = np.sqrt(np.einsum("ij,ij->j", A, A))
    if (extreme := (lengths < 1e-140) | (lengths == np.inf)).any():
        lengths[extreme] = np.hypot.reduce(A[:, extreme], axis=0, initial=0)
    return lengths


def middle(X: Floats) -> Floats:
    """A point amid the rows, despite a few wild ones. Measuring from it removes any offset."""
    sample = X[:: len(X) // 15 + 1]
    return np.sort(sample, axis=0)[len(sample) // 2]


def coarsest_precision(values: object) -> float:
    """The relative precision of the most coarsely stored column: about 1e-7 for float32."""
    return max(column_precision(values, 1))
