"""A singular value decomposition that is unharmed by mixed units."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dgejsv

from mlnotes.core import Floats, check_floats

__all__ = ["jacobi_svd"]


def jacobi_svd(A: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """U, s and V, with min(n, d) columns each, such that A = U diag(s) Vᵀ.

    The usual SVD loses a column in small units beside one in large units. Jacobi's does not.

    >>> jacobi_svd([[1, 1.5], [0, 1]])[1].round(3)
    array([2. , 0.5])
    """
    A = check_floats(A, "A", ndim=2)
    if len(A) < A.shape[1]:  # LAPACK wants a tall matrix
        V, s, U = jacobi_svd(A.T)
        return U, s, V
    # Small rows are safe if they come last. LAPACK can sort them too, but in quadratic time.
    order = (-np.abs(A, order="F").max(axis=1)).argsort()
    s, sorted_U, V, scaling, _, failed = dgejsv(A.take(order, axis=0), joba=0, jobp=0)
    if failed:
        raise np.linalg.LinAlgError("The singular value decomposition did not converge.")
    U = np.empty(A.shape)
    U[order] = sorted_U
    return U, s * (scaling[0] / scaling[1]), V
