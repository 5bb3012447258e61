"""Gaussian elimination that keeps its multipliers, and the solver built on it."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.lapack import dgetri

from mlnotes.core import EPSILON, Floats, Ints, check_floats
from mlnotes.linalg.accuracy import precision, warn_if_inaccurate
from mlnotes.linalg.rank_one import subtract_outer
from mlnotes.linalg.triangular import check_system, substitute

__all__ = ["LUState", "lu", "lu_steps", "solve"]

MOST_ROWS = 2000  # each step copies the matrix, so this many take about half a minute


class LUState(NamedTuple):
    """A[order] = L @ U at every step."""

    order: Ints  # (n,)
    packed: Floats  # (n, n): U, with each multiplier stored in the place that it cleared
    cleared: int  # how many columns are done

    @property
    def L(self) -> Floats:
        L = np.where(self._holds_multiplier(), self.packed, 0)
        np.fill_diagonal(L, 1)
        return L

    @property
    def U(self) -> Floats:
        return np.where(self._holds_multiplier(), 0, self.packed)

    def _holds_multiplier(self) -> NDArray[np.bool_]:
        index = np.arange(len(self.order))
        return index < np.minimum(index, self.cleared)[:, None]


def lu_steps(A: ArrayLike, pivoting: bool = True) -> Iterator[LUState]:
    """Clear one column a step, first swapping its largest entry to the top.

    >>> print(list(lu_steps([[1, 2], [2, 2]]))[-1].L[1])
    [0.5 1. ]
    """
    M = _check_square(A).copy()
    order = columns = np.arange(len(M))
    yield LUState(order, M, 0)
    for k in range(len(M) - 1):
        p = k + np.abs(M[k:, k]).argmax() if pivoting else k
        order, M = _swapped(order, k, p), _swapped(M, k, p)  # copies, so earlier states are safe
        multipliers = M[k + 1 :, k]
        if M[k, k] != 0:
            multipliers /= M[k, k]
            subtract_outer(M[k + 1 :], multipliers, M[k] * (columns > k))
        elif multipliers.any():
            raise np.linalg.LinAlgError(f"Pivot {k} is zero, so rows must be swapped.")
        yield LUState(order, M, k + 1)


def lu(A: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """P, L and U with A = P @ L @ U, as in SciPy. Every square matrix has them, singular or not.

    A may have up to 2,000 rows.

    >>> lu([[1, 2], [2, 2]])[2]
    array([[2., 2.],
           [0., 1.]])
    """
    last = _factorize(A)
    P = np.zeros_like(last.packed)
    P[last.order, np.arange(len(P))] = 1
    return P, last.L, last.U


def solve(A: ArrayLike, b: ArrayLike) -> Floats:
    """Solve Ax = b. Refuse a singular A, and warn if rounding may leave under four digits.

    b is a vector, or a matrix with a right-hand side in each column, of up to 2,000 rows. The
    rounding of data that were stored as float32 counts too.

    >>> solve([[1e-20, 1], [1, 1]], [1, 2])
    array([1., 1.])
    """
    matrix, side = check_system(A, b, square=True)
    matrix, n = _check_square(matrix), len(matrix)
    # Pivoting compares entries, so first take out the units of equations and unknowns.
    rows = _power_of_two(np.abs(matrix).max(axis=1, keepdims=True))
    columns = _power_of_two(np.abs(matrix / rows).max(axis=0, keepdims=True)).T
    matrix = matrix / rows / columns.T
    if side.ndim == 1:
        rows, columns = rows[:, 0], columns[:, 0]

    last = _factorize(matrix)
    order, packed, _ = last
    if not packed.diagonal().all():
        raise np.linalg.LinAlgError("The matrix is singular: a pivot is zero.")
    with np.errstate(all="ignore"):  # what overflows is refused
        side = side / rows
        y = substitute(packed, np.ones(n), side[order], lower=True)
        x = substitute(packed, packed.diagonal(), y, lower=False)

        # The factors alone give x. The inverse of LU tells how far x can be trusted.
        inverse, _ = dgetri(packed, np.arange(n))
        _judge(abs(inverse), last, abs(matrix)[order], abs(x), precision(A), precision(b))
        x = (x + inverse @ (side - matrix @ x)[order]) / columns  # repairs the small entries
    if not np.isfinite(x).all():
        raise np.linalg.LinAlgError("The solution overflows. Use milder units.")
    return x


def _check_square(A: ArrayLike) -> Floats:
    A = check_floats(A, "A", ndim=2)
    if A.shape[0] != A.shape[1]:
        raise ValueError(f"A must be square, not of shape {A.shape}.")
    if len(A) > MOST_ROWS:
        raise ValueError(
            f"A has {len(A):,} rows, and the limit is {MOST_ROWS:,}. Use scipy.linalg."
        )
    return A


def _swapped(rows: NDArray, k: int, p: int | np.intp) -> NDArray:
    result = rows.copy()
    result[k], result[p] = rows[p], rows[k]
    return result


def _factorize(A: ArrayLike) -> LUState:
    with np.errstate(all="ignore"):
        last = deque(lu_steps(A), maxlen=1).pop()
    if not np.isfinite(last.packed).all():
        raise ValueError("Elimination overflowed. Put A in milder units.")
    return last


def _judge(
    inverse: Floats, factors: LUState, A: Floats, x: Floats, A_step: float, b_step: float
) -> None:
    """Rounding moves x by up to about |A⁻¹|(ε|L||U| + δ|A|)|x|, if the data are known to δ."""
    L, U = abs(factors.L), abs(factors.U)

    def moved(x: Floats, step: float) -> Floats:
        doubt = EPSILON * (L @ (U @ x))
        return inverse @ (doubt + step / 2 * (A @ x) if step > EPSILON else doubt)

    # Units leave that map's largest eigenvalue alone. A few steps of power iteration bound it.
    w = np.ones(len(x))
    for _ in range(4):
        w = moved(w / w.max(), A_step)
    if not (moved(w, A_step) / w).max() < 0.1:
        raise np.linalg.LinAlgError("The matrix is singular, to within rounding error.")
    sizes = x.max(axis=0)
    warn_if_inaccurate(moved(x / np.where(sizes > 0, sizes, 1), max(A_step, b_step)).max())


def _power_of_two(sizes: Floats) -> Floats:
    """A number near each size by which division is exact."""
    return np.ldexp(0.5, np.frexp(sizes)[1])
