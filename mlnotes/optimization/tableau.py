"""The table of a linear program, and the exchange of one basic variable for another."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, check_floats, check_same_order
from mlnotes.linalg.rank_one import subtract_outer

__all__ = ["Tableau", "pivot", "slack_tableau"]

ROUNDING = 1e-13  # a sum this small beside its own terms is zero, whatever the units
MAX_ENTRIES = 4_000_000


class Tableau(NamedTuple):
    """The m basic variables and the cost, written in terms of the d non-basic variables.

    Variables 0 to d - 1 are x, and variable d + i is the slack of constraint i. Row i of T says
    that basic variable i is T[i, -1] - T[i, :-1] @ (the non-basic variables). The last row says
    the same of minus the cost, so T[-1, :-1] holds the reduced costs.
    """

    T: Floats  # (m + 1, d + 1)
    basic: Ints  # (m,) the variable of each row
    nonbasic: Ints  # (d,) the variable of each column

    @property
    def x(self) -> Floats:
        """The point at which every non-basic variable is zero."""
        values = np.zeros(len(self.basic) + len(self.nonbasic))
        values[self.basic] = self.T[:-1, -1]
        return values[: len(self.nonbasic)]

    @property
    def y(self) -> Floats:
        """The reduced cost of each slack. At an optimum these are the dual prices."""
        costs = np.zeros(len(self.basic) + len(self.nonbasic))
        costs[self.nonbasic] = self.T[-1, :-1]
        return costs[len(self.nonbasic) :]


def slack_tableau(c: ArrayLike, A_ub: ArrayLike | None, b_ub: ArrayLike | None) -> Tableau:
    """The tableau at x = 0 for minimizing c @ x with A_ub @ x <= b_ub and x >= 0.

    A_ub may have four million entries at most.

    >>> slack_tableau([-3, -2], [[1, 1]], [4]).T
    array([[ 1.,  1.,  4.],
           [-3., -2.,  0.]])
    """
    check_same_order(c, A_ub, axis=-1)
    c = check_floats(c, "c", ndim=1)
    A, b = check_constraints(A_ub, b_ub, len(c), "ub")
    m, d = A.shape
    if A.size > MAX_ENTRIES:
        raise ValueError(
            f"{m:,} constraints on {d:,} variables pass the limit of {MAX_ENTRIES:,} entries "
            "for a dense tableau. Use scipy.optimize.linprog."
        )
    T = np.zeros((m + 1, d + 1))
    T[:-1, :-1], T[:-1, -1], T[-1, :-1] = A, b, c
    return Tableau(T, d + np.arange(m), np.arange(d))


def pivot(tableau: Tableau, i: int, j: int) -> Tableau:
    """Solve row i for the variable of column j, and substitute it into the other rows.

    >>> from mlnotes.optimization import slack_tableau
    >>> pivot(slack_tableau([-3, -2], [[1, 1]], [4]), i=0, j=0).x
    array([4., 0.])
    """
    old, basic, nonbasic = tableau.T, tableau.basic.copy(), tableau.nonbasic.copy()
    T, row = old.copy(), old[i] / old[i, j]
    involved = old[:, j].nonzero()[0]  # no other row changes
    rows = old.take(involved, axis=0)
    sizes = np.abs(rows)
    subtract_outer(rows, rows[:, j], row)  # from each row k, take rows[k, j] times the new row
    T[involved] = without_noise(rows, sizes)
    T[i], T[:, j] = row, old[:, j] / -old[i, j]
    T[i, j] = 1 / old[i, j]
    basic[i], nonbasic[j] = nonbasic[j], basic[i]
    return Tableau(T, basic, nonbasic)


def rebuild(tableau: Tableau, start: Tableau) -> Tableau:
    """The same tableau, computed from the slack tableau `start` to shed the pivots' rounding."""
    m, d = len(start.basic), len(start.nonbasic)
    rows, columns = np.append(tableau.basic, d + m), np.append(tableau.nonbasic, -1)
    is_x, is_slack = rows < d, columns >= d
    tight, loose = columns[is_slack] - d, rows[~is_x] - d
    N = start.T[:, np.where(is_slack, 0, columns)] * ~is_slack
    N[tight, is_slack] = 1

    # The tight constraints fix the basic part of x.
    B = start.T[:, rows[is_x]]
    B_tight, B_loose = B[tight], B[loose]
    inverse = np.linalg.inv(B_tight)
    X = inverse @ N[tight]
    terms = np.abs(B) @ np.abs(X) + np.abs(N)
    terms, loose_terms = terms[tight], terms[loose]
    correction = inverse @ (N[tight] - B_tight @ X)  # one step of iterative refinement
    terms += np.abs(correction).max(axis=0, initial=0)  # which has rounding of its own
    X += correction
    del correction  # it is as large as the tableau

    # The other rows get their own solve. Taken from X, the prices would miss the dual constraints.
    W = B_loose @ inverse
    W += (B_loose - W @ B_tight) @ inverse
    N[~is_x] = without_noise(N[loose] - W @ N[tight], loose_terms + np.abs(W) @ terms)
    terms = np.abs(inverse) @ terms
    N[is_x] = without_noise(X, terms)
    return Tableau(N, tableau.basic, tableau.nonbasic)


def without_noise(sums: Floats, terms: Floats) -> Floats:
    """Overwrite `sums` with zero wherever terms of the given size cancelled to within rounding."""
    sums[np.abs(sums) <= ROUNDING * terms] = 0
    return sums


def check_constraints(
    A: ArrayLike | None, b: ArrayLike | None, d: int, kind: str
) -> tuple[Floats, Floats]:
    """A_kind and b_kind as arrays for d variables, with no rows if both are absent or empty."""
    if (A is None) != (b is None):
        raise ValueError(f"Give both A_{kind} and b_{kind}, or neither.")
    if A is None or b is None or np.size(b) == 0 == np.size(A):
        return np.empty((0, d)), np.empty(0)
    check_same_order(A, b)
    A = check_floats(A, f"A_{kind}", ndim=2)
    b = check_floats(np.ravel(b) if np.isscalar(b) else b, f"b_{kind}", ndim=1)
    if A.shape != (len(b), d):
        raise ValueError(
            f"A_{kind} needs a row for each value of b_{kind} and a column for each value of c: "
            f"the shape {(len(b), d)}, not {A.shape}."
        )
    return A, b


def check_inequalities(
    c: ArrayLike, A_ub: ArrayLike, b_ub: ArrayLike, point: ArrayLike, name: str
) -> tuple[Floats, Floats, Floats, Floats]:
    """c, G, h and a copy of the point, where G @ x <= h says both A_ub @ x <= b_ub and x >= 0."""
    check_same_order(c, A_ub, point, axis=-1)
    T = slack_tableau(c, A_ub, b_ub).T
    point, d = check_floats(point, name, ndim=1), T.shape[1] - 1
    if len(point) != d:
        raise ValueError(f"{name} needs a value for each value of c: {d}, not {len(point)}.")
    if d * d > MAX_ENTRIES:
        raise ValueError(f"{d:,} variables pass the limit of {MAX_ENTRIES**0.5:,.0f}.")
    G, h = np.vstack([T[:-1, :-1], -np.eye(d)]), np.append(T[:-1, -1], np.zeros(d))
    return T[-1, :-1], G, h, point.copy()
