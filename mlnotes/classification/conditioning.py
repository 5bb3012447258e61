"""Two repairs to a network's inputs, for patterns that standardizing leaves too small to learn."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mlnotes.classification.discretization import entropy_cuts
from mlnotes.classification.preparation import ROUNDING, Units
from mlnotes.core import Floats, Ints

FAINT = 0.1  # standard deviations: descent stalls before it can tell values this close apart


class Compression(NamedTuple):
    """For columns in which the extreme values dwarf the rest: x becomes asinh((x - m) / s).

    That keeps the order. It is nearly linear among the usual values, and logarithmic beyond.
    """

    columns: Ints
    median: Floats  # m
    spread: Floats  # s: the median distance from m, among the values that differ from it

    @classmethod
    def needed_for(cls, X: Floats) -> Self:
        n, d = X.shape
        rows = np.array(X.T, order="C")
        rows.sort()
        median = rows[:, n // 2].copy()
        distances = np.abs(rows - median[:, None], out=rows)
        distances.sort()
        ties = np.count_nonzero(distances <= ROUNDING * np.abs(median)[:, None], axis=1)
        spread = distances[range(d), (ties + n - 1) // 2]
        columns = np.flatnonzero((ties < n) & (spread < FAINT * X.std(axis=0)))
        return cls(columns, median[columns], spread[columns])

    def apply(self, X: Floats) -> Floats:
        if not self.columns.size:
            return X
        compressed = X.copy()
        compressed[:, self.columns] = np.arcsinh((X[:, self.columns] - self.median) / self.spread)
        return compressed


def faint_signals(Z: Floats, labels: Ints, units: Units) -> tuple[Floats, Floats]:
    """Directions in which standardized features hardly vary, but which tell the classes apart.

    It returns them as orthonormal columns, with the standard deviation of Z along each.
    """
    n, d = Z.shape
    if n <= d:  # some direction would then fit any labels
        return np.empty((d, 0)), np.empty(0)
    variances, V = np.linalg.eigh(Z.T @ Z / n)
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
