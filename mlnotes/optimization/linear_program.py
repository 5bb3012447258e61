"""A solver with SciPy's interface: balance the units, run the simplex method, check the answer."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_same_order
from mlnotes.optimization.simplex_method import INACCURATE, INFEASIBLE, OPTIMAL, UNFINISHED, simplex
from mlnotes.optimization.tableau import Tableau, check_constraints, slack_tableau

__all__ = ["LinprogResult", "linprog"]

PIVOTS_PER_VARIABLE = 50  # slacks included; a typical problem needs about one
TOLERANCE = 1e-8  # for each optimality condition, as a share of the size of its terms
LEEWAY = 1e-13  # a problem is infeasible if it stays so when b is relaxed by this share
MESSAGES = [
    "The optimum was found.",
    "The simplex method reached its limit on pivots.",
    "The problem is infeasible: no point meets all the constraints.",
    "The problem is unbounded: the cost can fall without limit.",
    "The problem is too ill-conditioned to solve in floating point.",
]


class Constraints(NamedTuple):
    residual: Floats  # b - A @ x
    marginals: Floats  # the change in `fun` for each extra unit of b: minus the dual prices


class LinprogResult(NamedTuple):
    """As in SciPy, the last four fields are None unless the status is 0."""

    status: int  # 0 optimal, 1 pivot limit, 2 infeasible, 3 unbounded, 4 numerical trouble
    nit: int  # the number of pivots
    x: Floats | None = None
    fun: float | None = None
    ineqlin: Constraints | None = None
    eqlin: Constraints | None = None

    @property
    def success(self) -> bool:
        return self.status == OPTIMAL

    @property
    def message(self) -> str:
        return MESSAGES[self.status]


@contextmanager
def refusing_overflow() -> Iterator[None]:
    """One infinite entry is enough to give a wrong answer or a wrong verdict, so stop there."""
    try:
        with np.errstate(over="raise", invalid="raise"):
            yield
    except FloatingPointError:
        raise ValueError(
            "The solution, its cost or a step on the way overflows past 1e308. Use milder units."
        ) from None


def linprog(
    c: ArrayLike,
    A_ub: ArrayLike | None = None,
    b_ub: ArrayLike | None = None,
    A_eq: ArrayLike | None = None,
    b_eq: ArrayLike | None = None,
) -> LinprogResult:
    """Minimize c @ x subject to A_ub @ x <= b_ub, A_eq @ x == b_eq and x >= 0.

    The matrices are dense, with at most four million entries in all. Statuses 1 and 4 also warn.
    A solution or cost that overflows is an error. Numbers that agree to about twelve digits count
    as equal, so subtract any offset that large.

    >>> result = linprog([-3, -2], [[1, 1], [1, 3]], [4, 6])
    >>> result.status, result.x, result.fun
    (0, array([4., 0.]), -12.0)
    >>> result.ineqlin.marginals
    array([-3.,  0.])
    """
    check_same_order(c, A_ub, A_eq, axis=-1)
    c = check_floats(c, "c", ndim=1)
    A_ub, b_ub = check_constraints(A_ub, b_ub, len(c), "ub")
    A_eq, b_eq = check_constraints(A_eq, b_eq, len(c), "eq")
    start = slack_tableau(c, np.concatenate([A_ub, A_eq]), np.concatenate([b_ub, b_eq]))
    with refusing_overflow():
        result = _solve_firmly(start.T, len(b_ub))
    if result.status in (UNFINISHED, INACCURATE):
        warnings.warn(result.message, RuntimeWarning, stacklevel=2)
    return result


def _solve_firmly(T: Floats, k: int) -> LinprogResult:
    """The result for a slack tableau's entries, in which the first k rows are inequalities."""
    A, b, c = T[:-1, :-1], T[:-1, -1], T[-1, :-1]
    equalities = len(b) - k
    status, nit, x, y = _solve(T, equalities)
    if status in (INFEASIBLE, INACCURATE):
        # Rounding can empty a feasible set that has no thickness, so try again with a little.
        loose = np.vstack([-T[k:-1], T])
        loose[:, -1] += LEEWAY * np.abs(loose[:, -1])
        status, more, x, y = _solve(loose, 0)
        nit, y = nit + more, y[equalities:] - np.append(np.zeros(k), y[:equalities])
    if status != OPTIMAL:
        return LinprogResult(status, nit)
    residual, marginals = b - A @ x, 0.0 - y
    ineqlin, eqlin = (Constraints(residual[s], marginals[s]) for s in (np.s_[:k], np.s_[k:]))
    return LinprogResult(status, nit, x, float(c @ x), ineqlin, eqlin)


def _solve(T: Floats, equalities: int) -> tuple[int, int, Floats, Floats]:
    """The status, the number of pivots, x and the dual prices, from a slack tableau's entries."""
    A, b, c = T[:-1, :-1], T[:-1, -1], T[-1, :-1]
    rows, columns = balancing_factors(A)
    balanced = T.copy()
    balanced[:-1] *= rows[:, None]
    balanced[:, :-1] *= columns
    start = Tableau(balanced, len(c) + np.arange(len(b)), np.arange(len(c)))
    limit = PIVOTS_PER_VARIABLE * sum(A.shape)
    for nit, state in enumerate(simplex(start, equalities, steepest_edge=True)):
        if nit >= limit or state.status != UNFINISHED:
            break
    x, y = state.tableau.x * columns + 0.0, state.tableau.y * rows  # adding 0.0 turns -0.0 to 0.0
    if state.status == OPTIMAL and not _is_optimal(c, A, b, len(b) - equalities, x, y):
        return INACCURATE, nit, x, y
    return state.status, nit, x, y


def balancing_factors(A: Floats) -> tuple[Floats, Floats]:
    """Powers of two, which round nothing, that bring each row's and column's largest near 1."""
    present = (A != 0).astype(float)
    logs = np.log2(np.abs(A) + (1 - present))
    in_row, in_column = np.maximum(present.sum(axis=1), 1), np.maximum(present.sum(axis=0), 1)
    row_total, column_total = -logs.sum(axis=1), -logs.sum(axis=0)
    column_log = np.zeros(A.shape[1])
    for _ in range(8):  # geometric means first, since the largest entry depends on the units
        row_log = (row_total - present.dot(column_log)) / in_row
        column_log = (column_total - row_log.dot(present)) / in_column
    columns = 2.0 ** np.rint(column_log)
    sizes = np.abs(A) * columns
    rows = 2.0 ** -np.frexp(sizes.max(axis=1))[1]
    return rows, columns * 2.0 ** -np.frexp((sizes * rows[:, None]).max(axis=0, initial=0))[1]


def _is_optimal(c: Floats, A: Floats, b: Floats, k: int, x: Floats, y: Floats) -> bool:
    """Feasibility of x and y, and complementary slackness, where k rows are inequalities."""
    slack, reduced = b - A @ x, c + y @ A
    tight = (y != 0) | (np.arange(len(b)) >= k)
    slack_error = np.where(tight, np.abs(slack), -slack)
    cost_error = np.where(x > 0, np.abs(reduced), -reduced)
    sizes = np.abs(A)
    return bool(
        (slack_error <= TOLERANCE * (np.abs(b) + sizes @ x)).all()
        and (cost_error <= TOLERANCE * (np.abs(c) + np.abs(y) @ sizes)).all()
    )
