"""The augmented-Lagrangian method: fine each violation, and turn the fines into prices."""

from collections.abc import Iterator

import numpy as np

from mlnotes.core import Floats, check_number
from mlnotes.optimization.descent import newton_direction
from mlnotes.optimization.quadratic_program import KKT, QPState, QuadraticProgram, until_solved

__all__ = ["augmented_lagrangian", "raise_prices"]

MAX_RHO = 1e7
NEWTON_STEPS = 100
TETHER = 1e-4  # over rho: a weak pull to the last x, so that a singular Q still gives one minimum


def augmented_lagrangian(problem: QuadraticProgram, rho: float = 1) -> Iterator[QPState]:
    """Minimize without constraints, update the multipliers, and raise rho if progress is slow.

    It expects a problem that has a solution, in moderate units. `quadprog` sees to both.

    >>> from mlnotes.optimization import check_program
    >>> problem = check_program([[2]], [-6], [[1]], [1])  # minimize x² - 6x with x <= 1
    >>> *_, last = augmented_lagrangian(problem)
    >>> last.x.round(6), last.lam.round(6)
    (array([1.]), array([4.]))
    """

    def states(rho: float) -> Iterator[tuple[QPState, float]]:
        state = QPState(
            np.zeros_like(problem.c), np.zeros_like(problem.b), np.zeros_like(problem.e)
        )
        kkt, error = KKT(problem), np.inf
        yield state, kkt.error(state)
        while True:
            state = _minimize(problem, state, rho)
            before, error = error, kkt.error(state)
            yield state, error
            if error > before / 2:
                rho = min(10 * rho, MAX_RHO)

    return until_solved(states(check_number(rho, "rho", above=0, at_most=MAX_RHO)))


def raise_prices(problem: QuadraticProgram, state: QPState, move: Floats, rho: float) -> QPState:
    """The state at x + move, with each multiplier raised by rho times its violation.

    >>> from mlnotes.optimization import QPState, check_program
    >>> problem = check_program([[2]], [-6], [[1]], [1])  # minimize x² - 6x with x <= 1
    >>> start = QPState(x=np.zeros(1), lam=np.ones(1), nu=np.empty(0))
    >>> raise_prices(problem, start, move=np.array([1.5]), rho=10).lam
    array([6.])
    """
    (_, _, A, b, E, e), (x, lam, nu, _) = problem, state
    # Kept apart from x, a tiny move is not rounded away before rho magnifies it.
    lam = np.maximum(lam + rho * (A @ x - b + A @ move), 0)
    nu = nu + rho * (E @ x - e + E @ move)
    return QPState(x + move, lam, nu)


def _minimize(problem: QuadraticProgram, state: QPState, rho: float) -> QPState:
    """Minimize the augmented Lagrangian, which is quadratic in pieces, by Newton's method."""
    Q, c, A, b, E, _ = problem
    smooth = Q + rho * E.T.dot(E) + TETHER / rho * np.eye(len(c))
    move, excess = np.zeros(len(c)), A.dot(state.x) - b
    x, lam, nu, _ = raised = raise_prices(problem, state, move, rho)
    for _ in range(NEWTON_STEPS):
        fined = lam > 0
        smooth_gradient, walls = Q.dot(x) + c + nu.dot(E) + TETHER / rho * move, A[fined]
        p = newton_direction(smooth + rho * walls.T.dot(walls), smooth_gradient + lam.dot(A))
        prices = state.lam + rho * (excess + A.dot(move))
        rate = _line_minimum(smooth_gradient.dot(p), p.dot(smooth).dot(p), prices, A.dot(p), rho)
        move = move + rate * p
        x, lam, nu, _ = raised = raise_prices(problem, state, move, rho)
        if not np.count_nonzero(fined != (lam > 0)):
            break  # the step found the bottom of its own piece
    return raised


def _line_minimum(slope: float, bend: float, prices: Floats, Ap: Floats, rho: float) -> float:
    """The rate at which the slope along p, which is linear between kinks, reaches zero."""
    rises = rho * Ap
    crossing = (prices > 0) != (prices + rises > 0)
    rates = np.concatenate([[0, 1], -prices[crossing] / rises[crossing]])
    rates.sort()
    slopes = slope + bend * rates + np.maximum(prices + rates[:, None] * rises, 0).dot(Ap)
    return float(np.interp(0, slopes, rates))
