"""The two-phase simplex method: reach a vertex, then walk downhill along edges."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats, check_count
from mlnotes.optimization.tableau import ROUNDING, Tableau, pivot, rebuild, without_noise

__all__ = ["SimplexState", "simplex"]

OPTIMAL, UNFINISHED, INFEASIBLE, UNBOUNDED, INACCURATE = range(5)  # SciPy's status codes
SMALL_PIVOT = 1e-6  # beside its column; such an entry is recomputed before it is trusted
REBUILD_EVERY = 100


class SimplexState(NamedTuple):
    tableau: Tableau
    status: int  # UNFINISHED in every state but the last


def ratio_test(values: Floats, column: Floats) -> Floats:
    """How far the entering variable can rise before each basic variable stops it."""
    ratios, short = np.empty(len(values)), values < 0
    ratios.fill(np.inf)
    np.divide(values, column, out=ratios, where=(column > 0) & ~short)
    mending = (short & (column < 0)).nonzero()[0]
    if len(mending):  # phase 1: stop when the last of these has climbed to zero
        climbs = values[mending] / column[mending]
        last = climbs.argmax()
        ratios[mending[last]] = climbs[last]
    return ratios


def simplex(
    start: Tableau, equalities: int = 0, *, steepest_edge: bool = False
) -> Iterator[SimplexState]:
    """Pivot from a slack tableau, whose last `equalities` constraints must hold exactly.

    The most negative reduced cost enters, or with `steepest_edge` the most negative for each unit
    of distance. If a basis ever comes round again, Bland's rule takes over.

    >>> from mlnotes.optimization import slack_tableau
    >>> states = simplex(slack_tableau([-3, -2], [[1, 1], [1, 3]], [4, 6]))
    >>> [(state.tableau.x.tolist(), state.status) for state in states]
    [([0.0, 0.0], 1), ([4.0, 0.0], 0)]
    """
    m, d = len(start.basic), len(start.nonbasic)
    free = d + m - check_count(equalities, "equalities", at_most=m)  # later slacks must be zero
    tableau, age, bland = start, 0, False
    seen: set[int] = set()
    while True:
        basis = hash(np.sort(tableau.basic if m < d else tableau.nonbasic).tobytes())
        if basis in seen:
            if bland:  # impossible in exact arithmetic
                yield SimplexState(tableau, INACCURATE)
                return
            bland, seen = True, set()
        seen.add(basis)

        move = _next_move(tableau, free, bland, steepest_edge)
        if age and (age >= REBUILD_EVERY or bland or _is_delicate(tableau, move)):
            try:
                tableau, age = rebuild(tableau, start), 0
                move = _next_move(tableau, free, bland, steepest_edge)
            except np.linalg.LinAlgError:
                move = INACCURATE
        if isinstance(move, int):
            yield SimplexState(tableau, move)
            return
        yield SimplexState(tableau, UNFINISHED)
        tableau, age = pivot(tableau, *move), age + 1


def _next_move(
    tableau: Tableau, free: int, bland: bool, steepest_edge: bool
) -> tuple[int, int] | int:
    """The row and column of the next pivot, or the status if there is none to make."""
    A, values, costs = tableau.T[:-1, :-1], tableau.T[:-1, -1], tableau.T[-1, :-1]
    may_enter = tableau.nonbasic < free

    # The slacks of equalities leave first. One that cannot has a row that reads 0 = value.
    stuck = (tableau.basic >= free).nonzero()[0]
    if len(stuck):
        sizes = np.abs(A[stuck]) * may_enter
        row, column = divmod(int(sizes.argmax()), len(costs))
        if largest := sizes[row, column]:
            # Of the entries large enough for a safe pivot, the cheapest makes the best start.
            safe = (sizes[row] >= largest / 2).nonzero()[0]
            return int(stuck[row]), int(safe[(costs[safe] / sizes[row, safe]).argmin()])
        if values[stuck].any():
            return INFEASIBLE

    violated = A.compress(values < 0, axis=0)
    if phase_one := len(violated):  # the cost is the total violation
        costs = without_noise(violated.sum(axis=0), np.abs(violated).sum(axis=0))
    downhill = ((costs < 0) & may_enter).nonzero()[0]
    if not len(downhill):
        return INFEASIBLE if phase_one else OPTIMAL
    if steepest_edge:
        costs = costs / np.sqrt(1 + np.einsum("ij,ij->j", A, A))
    j = downhill[(tableau.nonbasic if bland else costs)[downhill].argmin()]

    ratios = ratio_test(values, A[:, j])
    if not len(ratios) or ratios[i := ratios.argmin()] == np.inf:
        return UNBOUNDED
    ties = (ratios <= ratios[i] * (1 + ROUNDING)).nonzero()[0]
    if len(ties) > 1:
        i = ties[(tableau.basic[ties] if bland else -np.abs(A[ties, j])).argmin()]
    return int(i), int(j)


def _is_delicate(tableau: Tableau, move: tuple[int, int] | int) -> bool:
    """Whether the move is a verdict, or a pivot on what may be only rounding error."""
    if isinstance(move, int):
        return True
    column = np.abs(tableau.T[:-1, move[1]])
    return bool(column[move[0]] < SMALL_PIVOT * max(1, column[column.argmax()]))
