"""SMO at scale: a few hundred coefficients at a time, so that the Gram matrix is never stored."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import EPSILON, Floats, Ints
from mlnotes.kernels.choice import Kernel
from mlnotes.kernels.minimal_optimization import (
    SMOLimits,
    SMOState,
    move,
    pair_distances,
    smo_state,
    smo_step,
)

__all__: list[str] = []

WORKING_ROWS = 512


def solve_dual(
    kernel: Kernel, X: Floats, y: Floats, limits: SMOLimits, tol: float, max_iter: int
) -> tuple[SMOState, int]:
    """The minimum of the dual, and the number of SMO steps that it took."""
    size = float(kernel.diagonal(X).max())
    # Judge errors beside the least of: a typical response, the reach of one point, and the tube.
    spread = float(np.median(np.abs(y[y != 0]))) if y.any() else 1.0
    reach = float(limits.upper.max()) * size
    tube = max(10 * limits.epsilon, spread / 1000) if limits.epsilon else spread
    target = max(tol * min(spread, reach, tube), 16 * EPSILON * spread)

    state = smo_state(np.zeros(len(y)), y, limits)
    last_moved, steps = np.zeros(len(y)), 0
    while True:
        rounding = EPSILON * size * float(np.abs(state.beta).sum())
        fitted = min(np.abs(y).max(), np.abs(y - state.residuals).max())
        if rounding > max(tol, 1e-3) * max(spread, fitted):
            _warn("because rounding error swamps the fit. Standardize X or lower C")
            break
        if state.violation <= max(target, rounding):
            break
        if steps >= max_iter:
            _warn(f"in {max_iter:,} steps. Standardize X, lower C or raise max_iter")
            break
        rows = _choose_rows(state, limits, last_moved)
        whole = len(rows) == len(y)
        inner = SMOLimits(limits.lower[rows], limits.upper[rows], limits.epsilon)
        chosen = X[rows]
        part, taken = _improve(
            smo_state(state.beta[rows], state.residuals[rows], inner),
            kernel(chosen, chosen),
            inner,
            goal=target if whole else max(target, state.violation / 10),
            most_steps=min(max_iter - steps, 10 * len(rows)),
        )
        steps += taken
        if whole:
            state = part
            continue
        beta = state.beta.copy()
        beta[rows] = part.beta
        moved = np.flatnonzero(beta != state.beta)
        last_moved[moved] = steps
        change = kernel.times(X, X[moved], (beta - state.beta)[moved])
        state = smo_state(beta, state.residuals - change, limits)
    return state, steps


def _choose_rows(state: SMOState, limits: SMOLimits, last_moved: Floats) -> Ints:
    """The worst breaches of the KKT conditions, and the free coefficients that moved last."""
    if len(last_moved) <= WORKING_ROWS:
        return np.arange(len(last_moved))
    free = _free(state.beta, limits)
    recent = free[np.argsort(-last_moved[free], kind="stable")[: 3 * WORKING_ROWS // 4]]
    count = WORKING_ROWS // 4
    rising, falling = np.argpartition(-state.gain, count), np.argpartition(state.cost, count)
    return np.unique(np.concatenate([recent, rising[:count], falling[:count]]))


def _improve(
    state: SMOState, K: Floats, limits: SMOLimits, goal: float, most_steps: int
) -> tuple[SMOState, int]:
    distances = pair_distances(K)
    for step in range(1, most_steps + 1):
        state = smo_step(state, K, distances, limits)
        if step % (len(K) // 2 + 10) == 0:
            state = _solve_for_free(state, K, limits)
        if state.violation <= goal:
            break
    return state, step


def _solve_for_free(state: SMOState, K: Floats, limits: SMOLimits) -> SMOState:
    """Active-set steps, which move all the free coefficients at once.

    Trades between pairs zigzag down a narrow valley, as a large C or unequal units make, and can
    take millions of steps to cover what one linear system does.
    """
    work = 0
    while (m := len(free := _free(state.beta, limits))) > 1 and work < 4 * len(K) ** 2:
        work += m * m
        beta, slope = state.beta[free], state.gain[free] - state.gain[free].mean()
        Q = K[np.ix_(free, free)]
        Q = Q - Q.mean(axis=0)
        Q -= Q.mean(axis=1, keepdims=True)  # centring builds in the constraint Σβ = 0
        ridge = 1e-13 * K.diagonal()[free].sum() + 1e-100
        direction = np.linalg.solve(Q + ridge * np.eye(m), slope)
        direction -= direction.mean()
        if not slope @ direction > 0:
            break
        direction /= np.abs(direction).max()
        outward = np.where(beta > 0, limits.upper[free], limits.lower[free])
        stops = np.where(direction * np.sign(beta) > 0, outward, 0)
        with np.errstate(divide="ignore", over="ignore"):
            room = np.abs((stops - beta) / direction).min()
            best = slope @ direction / np.abs(direction @ Q @ direction)
        change = min(best, room) * direction
        new = state.beta.copy()
        new[free] = list(map(move, beta.tolist(), change.tolist(), stops.tolist()))
        state = smo_state(new, state.residuals - change @ K[free], limits)
        if best < room:
            break
    return state


def _free(beta: Floats, limits: SMOLimits) -> Ints:
    return np.flatnonzero((limits.lower < beta) & (beta < limits.upper) & (beta != 0))


def _warn(reason: str) -> None:
    warnings.warn(f"SMO did not converge {reason}.", ConvergenceWarning, stacklevel=5)
