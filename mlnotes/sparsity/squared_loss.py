"""The linear algebra of the loss ||y - X w||² / 2n, for tall and for wide data."""

import numpy as np
from scipy.linalg.lapack import dposv

from mlnotes.core import Floats, Ints

__all__ = ["SquaredLoss"]

PRECISION = 1e-12  # a sum this small, beside the terms that went into it, counts as zero


class SquaredLoss:
    """Holds the Gram matrix G = XᵀX / n, unless that would be larger than X.

    Its methods also take a stack of vectors, one in each row. X and y must be arrays of floats,
    and there is no intercept, so centre them first.

    >>> SquaredLoss(np.eye(2), np.array([2.0, 6.0])).pull(np.zeros(2))
    array([1., 3.])
    """

    def __init__(self, X: Floats, y: Floats) -> None:
        self.X = X
        self.n, self.d = X.shape
        self.Xy = X.T @ y / self.n
        self.gram = X.T @ X / self.n if self.d <= self.n else None
        if self.gram is None:
            self.diagonal = np.einsum("ij,ij->j", X, X) / self.n
        else:
            self.diagonal = self.gram.diagonal().copy()
        self.x_size = np.sqrt(self.diagonal)
        self.y_size = np.sqrt(y @ y / self.n)

    def pull(self, w: Floats) -> Floats:
        """Minus the gradient, Xᵀ(y - X w) / n."""
        if self.gram is not None:
            return self.Xy - w.dot(self.gram)
        used = np.atleast_2d(w).any(axis=0)
        return self.Xy - (w[..., used] @ self.X[:, used].T / self.n) @ self.X

    def tolerance(self, w: Floats) -> Floats:
        """A bound on the rounding error in each pull, in the units of its own column."""
        return PRECISION * (self.y_size + np.abs(w).dot(self.x_size))[..., None] * self.x_size

    def without_residue(self, w: Floats, l2: Floats | float) -> Floats:
        """Zero each weight too small to move its own pull, as is left where a pull ties."""
        return np.where(np.abs(w) * (self.diagonal + l2) > self.tolerance(w), w, 0)

    def solve(self, A: Ints, l2: float, target: Floats) -> Floats:
        """Solve (G + l2 I) step = target, using only the rows and columns A of G.

        Collinear columns make the system singular, so l2 is raised to a tiny floor. That bends
        the step a little. It cannot bias the answer, which is judged by its pulls alone.
        """
        if len(A) > max(2 * self.n, 100):
            # Woodbury's identity leaves an n by n system. It cancels digits: raise the floor.
            shift = np.maximum(l2, 1e-9 * self.diagonal[A])
            X_A = self.X[:, A]
            scaled = X_A / shift
            inner = _solve_shifted(scaled @ X_A.T, self.n, target @ scaled.T)
            return target / shift - inner @ scaled
        if self.gram is None:
            X_A = self.X[:, A]
            block = X_A.T @ X_A / self.n
        else:
            block = self.gram.take(A, axis=0).take(A, axis=1)
        return _solve_shifted(block, np.maximum(l2, 1e-14 * len(A) * self.diagonal[A]), target)


def _solve_shifted(matrix: Floats, shift: Floats | float, target: Floats) -> Floats:
    """Solve (matrix + diag(shift)) x = target by Cholesky's method, overwriting the matrix."""
    matrix.flat[:: len(matrix) + 1] += shift
    _, x, singular = dposv(matrix.T, target.T, lower=True, overwrite_a=True)
    if singular:
        raise np.linalg.LinAlgError("XᵀX is lost to rounding. Standardize the columns of X.")
    return x.T
