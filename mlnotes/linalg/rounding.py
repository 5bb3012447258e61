"""Telling a pivot from rounding error, in a way that does not depend on units."""

import math

import numpy as np
from scipy.linalg.lapack import dgesv
from scipy.optimize import linear_sum_assignment

from mlnotes.core import EPSILON, Floats

MAX_GROWTH = 1e6


class Rounding:
    """Follows the reduction of a matrix A of floats, whose columns have the given precisions."""

    def __init__(self, A: Floats, precision: Floats) -> None:
        m = len(A)
        self.columns = A.T.copy()
        self.doubts = 4 * (precision + m * EPSILON)[:, None] * abs(self.columns)  # theirs and ours
        self.units = log_row_units(A)
        with np.errstate(divide="ignore"):
            self.largest = (np.log(abs(self.columns)) - self.units).max(axis=1)
        # The same for the pivot columns so far, gathered here once to spare doing so at each step.
        self.B, self.B_doubts = np.empty((2, min(A.shape), m))

    def without_noise(self, M: Floats, j: int, r: int) -> Floats:
        """Column j of M = [EA E] after r pivots, with zeros wherever rounding could explain it.

        Let a be column j of A, and B its pivot columns so far. The top of E a is the x that tries
        to make B x = a, and the rest is what that leaves over. Changing each original entry by a
        share δ moves the rest by at most δ |E| (|a| + |B| |x|), to first order. That bound has
        the units of the entry that it is compared with.
        """
        a, B, E = self.columns[j], self.B[:r], M[:, len(self.columns) :]

        # Going back to the original entries sheds the error that elimination has built up.
        x = M[:r, j]
        column = E @ (a - x.dot(B))
        column[:r] += x
        noise = abs(E).dot(self._doubt(x, j))
        clear = abs(column) > noise
        if np.count_nonzero(clear) == len(clear):
            return column
        tidy = np.where(clear, column, 0 * noise)  # an overflow stays visible, as NaN

        # With nearly dependent columns, an entry of x can be in doubt and yet needed for the fit.
        if np.count_nonzero(clear[:r]) < r:
            allowed = 100 * self._doubt(tidy[:r], j)
            if (abs((column - tidy)[:r].dot(B)) > allowed)[allowed > 0].any():
                tidy[:r] = column[:r]
        return tidy

    def _doubt(self, x: Floats, j: int) -> Floats:
        return self.doubts[j] + abs(x).dot(self.B_doubts[: len(x)])

    def choose_pivot(self, column: Floats, j: int, r: int) -> int:
        """The row, from r on, with the largest entry of column j. It is taken to move to row r."""
        sizes = np.log(abs(column[r:])) - self.units[r:]
        i = int(sizes.argmax())
        if sizes[i] - self.largest[j] > math.log(MAX_GROWTH):
            raise ValueError(
                "Elimination is unstable on this matrix: its entries grew a millionfold, and "
                "rounding error with them. Use exact fractions or a QR factorization."
            )
        self.units[r], self.units[r + i] = self.units[r + i], self.units[r]
        self.B[r], self.B_doubts[r] = self.columns[j], self.doubts[j]
        return r + i


def log_row_units(A: Floats) -> Floats:
    """The logarithm of a unit for each row, in which the entries of a column can be compared."""
    present = A != 0
    logs = np.log(np.where(present, abs(A), 1.0))

    # Fit log |a_ij| by rows_i + columns_j. What is left over is the same in any units.
    shares = present / np.maximum(present.sum(axis=0), 1)
    normal = np.diag(present.sum(axis=1) + 1e-10) - shares @ present.T  # the ridge fixes a constant
    rows = dgesv(normal, logs.sum(axis=1) - shares.dot(logs.sum(axis=0)))[2]
    columns = (shares * (logs - rows[:, None])).sum(axis=0)
    logs = np.where(present, logs - rows[:, None] - columns, -1e6)

    # Tiny entries drag that fit. So pair rows with columns to get the largest product of entries,
    # and raise the units until each paired entry is the largest in its column.
    i, j = linear_sum_assignment(logs, maximize=True)
    paired = present[i, j]
    i, j = i[paired], j[paired]
    excess, raised = logs.T[j] - logs[i, j, None], np.zeros(len(A))
    for _ in i:
        raised, before = (excess + raised[i, None]).max(axis=0, initial=0), raised
        if (raised - before).max() < 0.01:
            break

    # That leaves ties, which evening out the sums of the rows and of the columns breaks.
    logs -= raised[:, None]
    sizes, weights = np.exp(logs - logs.max(axis=0)) + 1e-150, np.ones(len(A))
    for _ in range(10):
        weights = np.reciprocal(sizes.dot(np.reciprocal(weights.dot(sizes))))
    return rows + raised - np.log(weights)
