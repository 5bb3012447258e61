"""Triangular systems, which give up their unknowns one at a time."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import bandwidth

from mlnotes.core import Floats, check_floats, check_same_order
from mlnotes.core.checks import all_finite

__all__ = ["solve_triangular"]


def solve_triangular(T: ArrayLike, b: ArrayLike, *, lower: bool = False) -> Floats:
    """Solve Tx = b for a vector b, or for each column of a matrix.

    SciPy ignores the other triangle of T; here it must be zero. A tiny diagonal entry is taken at
    its word, since it may be a matter of units: `solve` and `lstsq` judge whether it is rounding.

    >>> solve_triangular([[2, 1], [0, 4]], [4, 8])
    array([1., 2.])
    """
    T, b = check_system(T, b, square=True)
    below, above = bandwidth(T)
    if above if lower else below:
        side = "lower" if lower else "upper"
        raise ValueError(f"With lower={lower}, the matrix must be {side} triangular.")
    if np.count_nonzero(T.diagonal()) < len(T):
        k = np.abs(T.diagonal()).argmin()
        raise np.linalg.LinAlgError(f"The matrix is singular: pivot {k} is zero.")
    return substitute(T, T.diagonal(), b, lower)


def substitute(T: Floats, diagonal: Floats, b: Floats, lower: bool) -> Floats:
    """Find the unknowns first to last if `lower`, else last to first, from that triangle of T."""
    x = np.zeros(b.shape)  # the unknowns still to come are zero, and so drop out of each sum
    with np.errstate(over="ignore", invalid="ignore"):
        for i in range(len(T)) if lower else reversed(range(len(T))):
            x[i] = (b[i] - T[i].dot(x)) / diagonal[i]
    if not all_finite(x):
        raise np.linalg.LinAlgError("The solution overflows: the matrix is all but singular.")
    return x


def check_system(A: ArrayLike, b: ArrayLike, *, square: bool) -> tuple[Floats, Floats]:
    """A matrix, and a right-hand side that fits it, as arrays of floats."""
    check_same_order(A, b)
    A, b = check_floats(A, "The matrix", ndim=2), check_floats(b, "b")
    if square and A.shape[0] != A.shape[1]:
        raise ValueError(f"The matrix must be square, not of shape {A.shape}.")
    if b.ndim not in (1, 2) or len(b) != len(A):
        raise ValueError(f"b must be a vector or matrix of {len(A)} rows, not of shape {b.shape}.")
    return A, b
