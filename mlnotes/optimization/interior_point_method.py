"""The primal-dual interior-point method: Newton's method on softened KKT conditions."""

from collections.abc import Iterator

import numpy as np

from mlnotes.core import Floats
from mlnotes.optimization.quadratic_program import KKT, QPState, QuadraticProgram, until_solved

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

    def states() -> Iterator[tuple[QPState, float]]:
        kkt, s = KKT(problem), np.maximum(problem.b, 1)
        state, rate = QPState(np.zeros_like(problem.c), 1 / s, np.zeros_like(problem.e)), 1.0
        while True:
            yield state, kkt.error(state)
            # A short step shows that we are too near a wall, so ask for less next time.
            state, s, rate = interior_step(problem, state, s, shrink=max(0.1, 0.8 - rate))

    return until_solved(states())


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
    rows = np.concatenate([A, E])
    softness = np.concatenate([s / lam, np.zeros(len(nu))]) + DAMPING
    K = np.diag(np.concatenate([np.full(d, DAMPING), -softness]))
    K[:d, :d] += Q
    K[d:, :d], K[:d, d:] = rows, rows.T
    residuals = np.concatenate([Q @ x + c + lam @ A + nu @ E, A @ x + s - b, E @ x - e])
    # Residuals shrink no faster than mu, or the multipliers of a thin region would explode.
    target = -(1 - shrink) * residuals
    target[d : d + m] += s - mu / lam
    units = np.sqrt(1 + np.abs(K.diagonal()))  # or a distant wall's row would swamp the others
    change = np.linalg.solve(K / (units * units[:, None]), target / units) / units
    dx, dlam, dnu = change[:d], change[d : d + m], change[d + m :]
    ds = mu / lam - s - s / lam * dlam
    fall = -np.concatenate([ds / s, dlam / lam]).min(initial=0)  # a fall of 1 would reach zero
    rate = 0.99 / max(fall, 0.99)
    return QPState(x + rate * dx, lam + rate * dlam, nu + rate * dnu), s + rate * ds, rate
