"""Two repairs to a network's inputs, for patterns that standardizing leaves too small to learn."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf

from mlnotes.classification.discretization import entropy_cuts
from mlnotes.classification.preparation import ROUNDING, Units
from mlnotes.core import Floats, Ints
from mlnotes.core.blocks import blocks

FAINT = 0.1  # standard deviations: descent stalls before it can tell values this close apart


class Compression(NamedTuple):
    """For columns in which the extreme values dwarf the rest: x becomes asinh((x - m) / s).

    That keeps the order. It is nearly linear among the usual values, and logarithmic beyond, where
    it blurs detail. So a column with over a tenth of its values far out is also kept as it was.
    """

    columns: Ints
    median: Floats  # m
    spread: Floats  # s: five times the median distance from m, among the values that differ from it
    repeated: Ints  # the columns that `apply` also appends unchanged

    @classmethod
    def needed_for(cls, X: Floats) -> Self:
        n, d = X.shape
        median, usual, far, sd = np.empty((4, d))
        for some in blocks(d, n):
            rows = X.T[some].copy()
            rows.sort()
            median[some], sd[some] = rows[:, n // 2], rows.std(axis=1)
            distances = np.abs(rows - median[some, None], out=rows)
            distances.sort()
            ties = np.count_nonzero(distances <= ROUNDING * np.abs(median[some, None]), axis=1)
            middle = distances[np.arange(len(rows)), (ties + n - 1) // 2]
            usual[some] = np.where(ties < n, middle, np.inf)
            far[some] = distances[:, -1 - n // 10]  # a tenth of the values lie farther out
        columns = np.flatnonzero(usual < FAINT * sd)
        # A wider s suits a rule that is linear in x, and a narrower one a rule in log x.
        return cls(columns, median[columns], 5 * usual[columns], columns[(far > sd)[columns]])

    def apply(self, X: Floats) -> Floats:
        if not self.columns.size:
            return X
        compressed = np.hstack([X, X[:, self.repeated]])
        compressed[:, self.columns] = np.arcsinh((X[:, self.columns] - self.median) / self.spread)
        return compressed


def faint_signals(X: Floats, labels: Ints, units: Units) -> tuple[Floats, Floats]:
    """Directions in which standardized features Z hardly vary, but which tell the classes apart.

    It returns them as orthonormal columns, with the standard deviation of Z along each.
    """
    n, d = X.shape
    if n <= d:  # some direction would then fit any labels
        return np.empty((d, 0)), np.empty(0)
    correlations = np.zeros((d, d))
    for rows in blocks(n, d, at_least=d):
        Z = units.measure(X[rows])
        correlations += Z.T @ Z / n
    # Cholesky's factorization is quick, and succeeds only if no direction is faint.
    if not dpotrf(correlations - FAINT**2 * np.eye(d))[1]:
        return np.empty((d, 0)), np.empty(0)
    Z, (variances, V) = units.measure(X), np.linalg.eigh(correlations)
    faint = variances < FAINT**2
    V, others = V[:, faint], V[:, ~faint]
    along = Z @ V
    spread = along.std(axis=0)  # measured afresh, as a tiny eigenvalue has no true digits
    rounding = ROUNDING * (1 + np.abs(units.origin) / units.unit) @ np.abs(V)
    real = spread > rounding
    V, along, spread = V[:, real], along[:, real], spread[real]
    if not real.any():
        return V, spread
    alone = np.array([entropy_cuts(x, labels).size > 0 for x in along.T])
    telling = alone | _interacts(along, Z @ others, labels)
    return V[:, telling], spread[telling]


def _interacts(A: Floats, B: Floats, labels: Ints) -> NDArray[np.bool_]:
    """Whether each column of A goes with a column of B within a class, as it does not overall."""
    K, found = labels.max() + 1, np.zeros(A.shape[1], dtype=bool)
    # By chance, a squared z-score passes this bar for under one column of A in a thousand.
    bar = 2 * np.log(1000 * K * max(B.shape[1], 1))
    for k in range(K):
        a, b = A[labels == k], B[labels == k]
        found |= np.any((a.T @ b) ** 2 > bar * (a.T**2 @ b**2), axis=1)
    return found
