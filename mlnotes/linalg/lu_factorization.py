"""Gaussian elimination that keeps its multipliers, and the solver built on it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import idamax as index_of_largest  # in absolute value
from scipy.linalg.lapack import dgetri

from mlnotes.core import EPSILON, Floats, Ints, check_floats
from mlnotes.core.checks import all_finite
from mlnotes.core.columns import coarsest_precision
from mlnotes.linalg.accuracy import warn_if_inaccurate
from mlnotes.linalg.rank_one import subtract_outer
from mlnotes.linalg.triangular import check_system, substitute

__all__ = ["LUState", "lu", "lu_steps", "solve"]

MOST_ROWS = 2000  # each of `lu_steps`' states then takes 32 MB


class LUState(NamedTuple):
    """A[order] = L @ U at every step."""

    order: Ints  # (n,)
    packed: Floats  # (n, n): U, with each multiplier stored in the place that it cleared
    cleared: int  # how many columns are done

    @property
    def L(self) -> Floats:
        return self.factors()[0]

    @property
    def U(self) -> Floats:
        return self.factors()[1]

    def factors(self) -> tuple[Floats, Floats]:
        """L and U."""
        index = np.arange(len(self.order))
        holds_multiplier = index < np.minimum(index, self.cleared)[:, None]
        L = np.where(holds_multiplier, self.packed, 0.0)
        L[index, index] = 1
        return L, np.where(holds_multiplier, 0.0, self.packed)


def eliminate(M: Floats, order: Ints, k: int, pivoting: bool = True) -> None:
    """Clear column k in place, leaving the multipliers below the diagonal."""
    p = k + index_of_largest(M[k:, k]) if pivoting else k
    if p != k:
        M[k], M[p] = M[p], M[k].copy()
        order[k], order[p] = order[p], order[k]
    pivot, multipliers = M[k, k], M[k + 1 :, k]
    if pivot != 0:
        multipliers /= pivot
        pivot_row = M[k].copy()
        pivot_row[: k + 1] = 0  # so that the stored multipliers are left alone
        subtract_outer(M[k + 1 :], multipliers, pivot_row)
    elif multipliers.any():
        raise np.linalg.LinAlgError(f"Pivot {k} is zero, so rows must be swapped.")


def lu_steps(A: ArrayLike, pivoting: bool = True) -> Iterator[LUState]:
    """Clear one column a step, first swapping its largest entry to the top.

    >>> print(list(lu_steps([[1, 2], [2, 2]]))[-1].L[1])
    [0.5 1. ]
    """
    M = _check_square(A).copy()
    order = np.arange(len(M))
    yield LUState(order, M, 0)
    for k in range(len(M) - 1):
        M, order = M.copy(), order.copy()  # so that earlier states are safe
        eliminate(M, order, k, pivoting)
        yield LUState(order, M, k + 1)


def lu(A: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """P, L and U with A = P @ L @ U, as in SciPy. Every square matrix has them, singular or not.

    A may have up to 2,000 rows.

    >>> lu([[1, 2], [2, 2]])[2]
    array([[2., 2.],
           [0., 1.]])
    """
    last = _factorize(_check_square(A))
    P = np.zeros(last.packed.shape)
    P[last.order, np.arange(len(P))] = 1
    return P, *last.factors()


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
    matrix = matrix / rows
    columns = _power_of_two(np.abs(matrix).max(axis=0, keepdims=True)).T
    matrix /= columns.T
    if side.ndim == 1:
        rows, columns = rows[:, 0], columns[:, 0]

    last = _factorize(matrix)
    order, packed, _ = last
    if np.count_nonzero(packed.diagonal()) < n:
        raise np.linalg.LinAlgError("The matrix is singular: a pivot is zero.")
    with np.errstate(all="ignore"):  # what overflows is refused
        side = side / rows
        y = substitute(packed, np.ones(n), side[order], lower=True)
        x = substitute(packed, packed.diagonal(), y, lower=False)

        # The factors alone give x. The inverse of LU tells how far x can be trusted.
        inverse, _ = dgetri(packed, np.arange(n))
        steps = coarsest_precision(A), coarsest_precision(b)
        _judge(abs(inverse), last, abs(matrix)[order], abs(x), *steps)
        x = (x + inverse.dot((side - matrix.dot(x))[order])) / columns  # repairs the small entries
    if not all_finite(x):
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


def _factorize(A: Floats) -> LUState:
    """The last of `lu_steps`, without the copies."""
    M, order = A.copy(), np.arange(len(A))
    with np.errstate(all="ignore"):
        for k in range(len(M) - 1):
            eliminate(M, order, k)
    if not all_finite(M):
        raise ValueError("Elimination overflowed. Put A in milder units.")
    return LUState(order, M, len(M) - 1)


def _judge(
    inverse: Floats, last: LUState, A: Floats, x: Floats, A_step: float, b_step: float
) -> None:
    """Rounding moves x by up to about |A⁻¹|(ε|L||U| + δ|A|)|x|, if the data are known to δ."""
    L, U = map(np.abs, last.factors())

    def moved(x: Floats, step: float) -> Floats:
        doubt = EPSILON * L.dot(U.dot(x))
        return inverse.dot(doubt + step / 2 * A.dot(x) if step > EPSILON else doubt)

    # Units leave that map's largest eigenvalue alone. Each step of power iteration bounds it.
    w = np.ones(len(x))
    for _ in range(5):
        image = moved(w, A_step)
        if (image / w).max() < 0.1:
            break
        w = image / image.max()
    else:
        raise np.linalg.LinAlgError("The matrix is singular, to within rounding error.")
    sizes = x.max(axis=0)
    warn_if_inaccurate(moved(x / np.where(sizes > 0, sizes, 1), max(A_step, b_step)).max())


def _power_of_two(sizes: Floats) -> Floats:
    """A number near each size by which division is exact."""
    return np.ldexp(0.5, np.frexp(sizes)[1])
