"""A linear Gaussian state-space model, and the checks that put its parts into standard shapes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats
from mlnotes.timeseries.series import check_time_order

__all__ = ["Belief", "StateSpace"]


class StateSpace(NamedTuple):
    """z[t + 1] = F z[t] + B u[t] + N(0, Q) and y[t] = H z[t] + N(0, R).

    Each entry is a matrix, or a stack of one matrix for each time. A number stands for a 1 by 1
    matrix and a vector for one row. F[t], B[t] and Q[t] lead *out of* time t, so their last
    matrices are not used and may be left off.

    >>> StateSpace(F=[[1, 1], [0, 1]], H=[1, 0], Q=np.eye(2), R=4).B is None  # a level and a slope
    True
    """

    F: ArrayLike
    H: ArrayLike
    Q: ArrayLike
    R: ArrayLike
    B: ArrayLike | None = None


class Belief(NamedTuple):
    """A normal distribution for a state of k numbers, or one for each of n times."""

    mean: Floats  # (k,) or (n, k)
    covariance: Floats


def check_readings(y: ArrayLike) -> Floats:
    """A row of floats for each time, with NaN for every kind of missing value."""
    check_time_order(y)
    given = np.asarray(y)
    if given.dtype == object and hasattr(y, "to_numpy"):  # pandas has its own missing value
        given = y.to_numpy(object, na_value=np.nan)
    missing = np.ma.getmask(y) | (given != given)
    if given.dtype == object:
        missing |= given == np.array(None)
    filled = np.where(missing, np.zeros_like(given), given)
    values = np.where(missing, np.nan, check_floats(filled, "y"))
    if values.ndim not in (1, 2):
        raise ValueError(f"y must have a row for each time, not the shape {values.shape}.")
    return values.reshape(len(values), -1)


def check_matrices(
    value: ArrayLike, name: str, n: int, rows: int, columns: int, between: bool = False
) -> Floats:
    """One matrix for each of n times. Those that act `between` times may lack the last."""
    given = check_floats(value, name)
    stack = np.array(given, ndmin=3)
    if between and len(stack) == n - 1:
        stack = np.concatenate([stack, stack[-1:]])
    if stack.shape[1:] != (rows, columns) or len(stack) not in (1, n):
        raise ValueError(
            f"{name} must have the shape {(rows, columns)}, or {(n, rows, columns)} if it varies "
            f"with time, not {given.shape}."
        )
    return np.broadcast_to(stack, (n, rows, columns))


def check_covariances(
    value: ArrayLike, name: str, n: int, size: int, between: bool = False
) -> Floats:
    stack = check_matrices(value, name, n, size, size, between)
    C, _ = correlations_and_sds(stack if stack.strides[0] else stack[:1])
    if (C - C.mT).max() > 1e-8 or np.linalg.eigvalsh(C).min() < -1e-8:
        raise ValueError(f"{name} must be symmetric, with no negative variance in any direction.")
    return stack


def control_pushes(B: ArrayLike | None, u: ArrayLike | None, n: int, k: int) -> Floats:
    """B u at each time."""
    if B is None and u is None:
        return np.zeros((n, k))
    if B is None or u is None:
        raise ValueError("A control input needs both the matrix B and the inputs u.")
    u = check_floats(u, "u")
    if u.ndim not in (1, 2) or len(u) not in (n - 1, n):
        raise ValueError(f"u must have a row for each of the {n} times, not the shape {u.shape}.")
    u = u.reshape(len(u), -1)
    return apply_each(check_matrices(B, "B", n, k, u.shape[1], True), np.vstack([u, u[-1]])[:n])


def apply_each(matrices: Floats, vectors: Floats) -> Floats:
    """The matrix for each time, times the vector for that time."""
    return np.einsum("tij,tj->ti", matrices, vectors)


def correlations_and_sds(P: Floats) -> tuple[Floats, Floats]:
    """Correlations and standard deviations, so that what is small does not depend on units."""
    sd = np.sqrt(np.abs(P.diagonal(0, 1, 2)))
    sd[sd == 0] = 1
    return P / sd[:, None] / sd[:, :, None], sd
