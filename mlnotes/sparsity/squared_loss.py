"""The linear algebra of the loss ||y - X w||² / 2n, for tall and for wide data."""

import math
from collections.abc import Callable

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from mlnotes.core import Floats, Ints

__all__ = ["SquaredLoss"]

PRECISION = 1e-12  # a sum this small, beside the terms that went into it, counts as zero
FLOOR = 1e-14  # for each column in a system, the least share that is added to its diagonal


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
        self.Xy = y @ X / self.n
        self.gram = X.T @ X / self.n if self.d <= self.n else None
        if self.gram is None:
            self.diagonal = np.einsum("ij,ij->j", X, X) / self.n
        else:
            self.diagonal = self.gram.diagonal().copy()
        self.x_size = np.sqrt(self.diagonal)
        self.y_size = math.sqrt(y.dot(y) / self.n)

    def pull(self, w: Floats) -> Floats:
        """Minus the gradient, Xᵀ(y - X w) / n."""
        if self.gram is not None:
            return self.Xy - w.dot(self.gram)
        if w.ndim == 1 and self.X.size < 50_000:  # so picking out the columns in use would not pay
            return self.Xy - (self.X.dot(w) / self.n).dot(self.X)
        used = np.nonzero(w if w.ndim == 1 else w.any(axis=0))[0]
        return self.Xy - (w[..., used] @ self.X[:, used].T / self.n) @ self.X

    def rounding(self, w: Floats) -> Floats:
        """A bound on the rounding error in the residuals, in the units of y."""
        return PRECISION * (self.y_size + np.abs(w).dot(self.x_size))

    def tolerance(self, w: Floats) -> Floats:
        """A bound on the rounding error in each pull, in the units of its own column."""
        error = self.rounding(w)
        return self.x_size * (error if w.ndim == 1 else error[:, None])

    def without_residue(self, w: Floats, l2: Floats | float) -> Floats:
        """Zero each weight too small to move its own pull, as is left where a pull ties."""
        return np.where(np.abs(w) * (self.diagonal + l2) > self.tolerance(w), w, 0)

    def block(self, A: Ints) -> Floats:
        """A new array of the rows and columns A of G."""
        if self.gram is not None:
            return self.gram.take(A, 0).take(A, 1)
        X_A = self.X[:, A]
        return X_A.T.dot(X_A) / self.n

    def solve(self, A: Ints, l2: float, target: Floats) -> Floats:
        """Solve (G + l2 I) step = target, using only the rows and columns A of G.

        Collinear columns make the system singular, so l2 is raised to a tiny floor. That bends
        the step a little. It cannot bias the answer, which is judged by its pulls alone.
        """
        return self.solver(A, l2)(target)

    def solver(self, A: Ints, l2: float) -> Callable[[Floats], Floats]:
        """`solve` as a function of the target, so that one factorization can serve many."""
        if len(A) <= max(2 * self.n, 100):
            return _cholesky_solver(self.block(A), l2, FLOOR * len(A))
        # Woodbury's identity leaves an n by n system. It cancels digits: raise the floor.
        shift = np.maximum(l2, 1e-9 * self.diagonal[A])
        X_A = self.X[:, A]
        scaled = X_A / shift
        inner = _cholesky_solver(scaled @ X_A.T, self.n, 0)
        return lambda target: target / shift - inner(target @ scaled.T) @ scaled

    def solve_each(self, A: Ints, l2: Floats, targets: Floats) -> Floats:
        """`solve` for a column of values of l2, each with its own row of `targets`."""
        systems = self.block(A)[None].repeat(len(l2), 0)
        diagonals = systems.reshape(len(l2), -1)[:, :: len(A) + 1]
        diagonals += np.maximum(l2, FLOOR * len(A) * diagonals[0])
        return np.asarray(np.linalg.solve(systems, targets[..., None])[..., 0], float)


def _cholesky_solver(matrix: Floats, shift: float, floor: float) -> Callable[[Floats], Floats]:
    """Raise each diagonal entry by `shift`, or by the share `floor` if more; factorize in place."""
    diagonal = matrix.ravel("K")[:: len(matrix) + 1]
    diagonal += np.maximum(shift, floor * diagonal) if shift else floor * diagonal
    root, singular = dpotrf(matrix.T, lower=1, clean=0, overwrite_a=1)
    if singular:
        raise np.linalg.LinAlgError("XᵀX is lost to rounding. Standardize the columns of X.")
    return lambda target: dpotrs(root, target.T, True)[0].T
