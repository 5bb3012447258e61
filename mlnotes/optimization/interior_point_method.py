"""The primal-dual interior-point method: Newton's method on softened KKT conditions."""

from collections.abc import Iterator

import numpy as np

from mlnotes.core import Floats
from mlnotes.optimization.quadratic_program import QPState, QuadraticProgram, until_solved
from mlnotes.optimization.simplex_method import ratio_test

__all__ = ["interior_point", "interior_step"]

DAMPING = 1e-13  # keeps the system solvable when Q is singular or constraints repeat


def interior_point(problem: QuadraticProgram) -> Iterator[QPState]:
    """From x = 0, feasible or not, shrink each slack times its multiplier towards zero.

    It expects a problem that has a solution, in moderate units. `quadprog` sees to both.

    >>> from mlnotes.optimization import check_program
    >>> problem = check_program([[2]], [-6], [[1]], [1])  # minimize x² - 6x with x <= 1
    >>> *_, last = interior_point(problem)
    >>> last.x.round(6), last.lam.round(6)
    (array([1.]), array([4.]))
    """

    def states() -> Iterator[QPState]:
        s = np.maximum(problem.b, 1)
        state, rate = QPState(np.zeros_like(problem.c), 1 / s, np.zeros_like(problem.e)), 1.0
        while True:
            yield state
            # A short step shows that we are too near a wall, so ask for less next time.
            state, s, rate = interior_step(problem, state, s, shrink=max(0.1, 0.8 - rate))

    return until_solved(problem, states())


def interior_step(
    problem: QuadraticProgram, state: QPState, s: Floats, shrink: float
) -> tuple[QPState, Floats, float]:
    """One Newton step towards s * lam = mu, cut short to keep both positive.

    It returns the new state, the new slacks s, and the share of the full step that it took.

    >>> from mlnotes.optimization import QPState, check_program
    >>> problem = check_program([[2]], [-6], [[1]], [1])  # minimize x² - 6x with x <= 1
    >>> start = QPState(x=np.zeros(1), lam=np.ones(1), nu=np.empty(0))
    >>> interior_step(problem, start, s=np.ones(1), shrink=0.5)[0].x.round(2)
    array([0.99])
    """
    (Q, c, A, b, E, e), (x, lam, nu, _) = problem, state
    d, m = len(x), len(s)
    mu = shrink * (s @ lam) / max(m, 1)
    rows = np.vstack([A, E])
    softness = np.append(s / lam, np.zeros_like(nu)) + DAMPING
    K = np.block([[Q + DAMPING * np.eye(d), rows.T], [rows, -np.diag(softness)]])
    residuals = np.concatenate([Q @ x + c + lam @ A + nu @ E, A @ x + s - b, E @ x - e])
    # Residuals shrink no faster than mu, or the multipliers of a thin region would explode.
    target = -(1 - shrink) * residuals
    target[d : d + m] += s - mu / lam
    units = np.sqrt(1 + np.abs(K.diagonal()))  # or a distant wall's row would swamp the others
    change = np.linalg.solve(K / np.outer(units, units), target / units) / units
    dx, dlam, dnu = np.split(change, [d, d + m])
    ds = mu / lam - s - s / lam * dlam
    room = ratio_test(np.append(s, lam), -np.append(ds, dlam)).min(initial=np.inf)
    rate = min(1, 0.99 * room)
    return QPState(x + rate * dx, lam + rate * dlam, nu + rate * dnu), s + rate * ds, rate
