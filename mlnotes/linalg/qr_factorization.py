"""QR by Householder reflections, and least squares without the normal equations."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dger
from scipy.linalg.blas import dnrm2 as length  # never overflows by squaring
from scipy.linalg.lapack import dgesdd

from mlnotes.core import EPSILON, Floats, check_floats
from mlnotes.core.columns import coarsest_precision
from mlnotes.linalg.accuracy import warn_if_inaccurate
from mlnotes.linalg.triangular import check_system, substitute

__all__ = ["QRState", "householder", "lstsq", "qr"]

MOST_COMPLETE_ROWS = 10_000  # a complete Q of this order takes 800 MB
MOST_WORK = 10**10  # n d min(n, d), which takes about a minute


class QRState(NamedTuple):
    R: Floats  # (n, d): A after the reflections so far
    v: Floats  # (n,): the last reflection was I - 2vvᵀ; zero if none was needed


def reflect_column(R: Floats, k: int) -> Floats:
    """Clear column k below the diagonal, in place, and return the mirror's v."""
    v, a = np.zeros(len(R)), R[k:, k]
    if len(a) > 1 and length(a[1:]) > 0:
        target = -math.copysign(length(a), a[0])
        v[k:] = a
        v[k] -= target  # opposite signs, so nothing cancels
        v /= length(v)
        _reflect(v, R[:, k + 1 :])
        a[0], a[1:] = target, 0
    return v


def householder(A: ArrayLike) -> Iterator[QRState]:
    """Reflect one column a step, so that it vanishes below the diagonal.

    >>> print(*list(householder([[3], [4]]))[-1].R)
    [-5.] [0.]
    """
    R = _check_size(A).copy(order="F")
    n, d = R.shape
    yield QRState(R, np.zeros(n))
    for k in range(min(n, d)):
        R = R.copy(order="F")  # so that earlier states are safe
        yield QRState(R, reflect_column(R, k))


def qr(A: ArrayLike, mode: str = "reduced") -> tuple[Floats, Floats]:
    """Q with orthonormal columns and upper triangular R, with A = QR, whatever the rank of A.

    As in NumPy, Q has min(n, d) columns if `mode` is "reduced", and n if it is "complete".
    A complete Q may have 10,000 rows, and n d min(n, d) may be at most 1e10.

    >>> qr([[3], [4]])[1]
    array([[-5.]])
    """
    A = _check_size(A)
    if mode not in ("reduced", "complete"):
        raise ValueError(f'mode must be "reduced" or "complete", not {mode!r}.')
    if mode == "complete" and len(A) > MOST_COMPLETE_ROWS:
        raise ValueError(f'Past {MOST_COMPLETE_ROWS:,} rows, use mode="reduced".')
    R = A.copy(order="F")
    mirrors = [reflect_column(R, k) for k in range(min(A.shape))]
    width = len(A) if mode == "complete" else min(A.shape)
    R = R[:width].copy()
    Q = np.eye(len(A), width, order="F")
    for k in reversed(range(len(mirrors))):
        _reflect(mirrors[k], Q[:, k:])
    return Q, R


def lstsq(A: ArrayLike, b: ArrayLike) -> tuple[Floats, Floats, int, Floats]:
    """Minimize ‖Ax - b‖. As in NumPy, return x, the squared residual, rank and singular values.

    Where NumPy would drop a direction, this refuses: the columns must be independent, whatever
    their units. It warns if rounding may leave under four digits. The rounding of data that were
    stored as float32 counts too. The limit on size is that of `qr`.

    >>> lstsq([[1, 0], [1, 1], [1, 2]], [1, 3, 5])[0].round(9)
    array([1., 2.])
    """
    given = A, b
    A, b = check_system(A, b, square=False)
    A_step, b_step = map(coarsest_precision, given)
    n, d = A.shape
    if n < d:
        raise np.linalg.LinAlgError(f"A has {d} columns and only {n} rows, so x is not unique.")
    # Reflecting b along with A gives Qᵀb, and Q is never formed.
    reflected = np.empty((n, d + b.size // n), order="F")
    reflected[:, :d], reflected[:, d:] = A, b.reshape(n, -1)
    _check_size(reflected)
    for k in range(d):
        reflect_column(reflected, k)
    R, explained, left = reflected[:d, :d], reflected[:d, d:], reflected[d:, d:]

    units = _lengths(R)  # reflections kept the lengths of A's columns
    noise = max(max(n, 10) * EPSILON, A_step)
    condition = _condition(R / np.where(units > 0, units, 1), noise)
    X = substitute(R, R.diagonal(), explained, lower=False)
    misfit = _lengths(left) if n > d else np.zeros(X.shape[1])
    _judge(condition, units[:, None] * X, misfit, A_step, b_step)
    residuals = misfit**2 if n > d else np.empty(0)
    return X.reshape(d, *b.shape[1:]), residuals, d, _singular_values(R)


def _check_size(A: ArrayLike) -> Floats:
    A = check_floats(A, "A", ndim=2)
    n, d = A.shape
    if n * d * min(n, d) > MOST_WORK:
        raise ValueError(
            f"A is {n:,} by {d:,}, and n d min(n, d) is limited to {MOST_WORK:.0e}. "
            "Use scipy.linalg."
        )
    if length(A.ravel("K")) > 1e307:
        raise ValueError("A is so large that reflecting it could overflow. Rescale it.")
    return A


def _reflect(v: Floats, M: Floats) -> None:
    """Replace M with (I - 2vvᵀ)M."""
    if M.size:
        # BLAS adds the outer product in place if M is stored by columns, and otherwise to a copy.
        M[...] = dger(-2.0, v, v.dot(M), a=M, overwrite_a=True)


def _condition(R: Floats, noise: float) -> float:
    """The condition number of columns of length 1, if they are independent."""
    s = _singular_values(R)
    rank = np.count_nonzero(s > noise * s[0])
    if rank < len(s):
        Vt = np.linalg.svd(R).Vh
        involved = np.flatnonzero(np.abs(Vt[rank:]).max(axis=0) > max(1e-6, 10 * noise))
        raise np.linalg.LinAlgError(
            f"A has rank {rank} and {len(s)} columns, so x is not unique. To within rounding "
            f"error, a combination of columns {involved.tolist()} is zero: drop or centre some."
        )
    return float(s[0] / s[-1])


def _judge(condition: float, X: Floats, misfit: Floats, A_step: float, b_step: float) -> None:
    """If A is known to a share α and b to β, the error is about κ(max(α, β) + ακ‖r‖/‖x‖).

    An x near zero is measured against ‖r‖ instead.
    """
    size = np.maximum(_lengths(X), misfit)
    share = (misfit / np.where(size > 0, size, 1)).max()
    warn_if_inaccurate(condition * (max(A_step, b_step) + A_step * condition * share))


def _singular_values(R: Floats) -> Floats:
    _, s, _, failed = dgesdd(R, compute_uv=False)
    if failed:
        raise np.linalg.LinAlgError("The singular value decomposition did not converge.")
    return s


def _lengths(M: Floats) -> Floats:
    return np.array([length(column) for column in M.T])
