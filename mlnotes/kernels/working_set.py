"""SMO at scale: a few hundred coefficients at a time, so that the Gram matrix is never stored."""

import warnings

import numpy as np
from scipy.linalg.lapack import dposv
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import EPSILON, Floats, Ints
from mlnotes.kernels.choice import Kernel
from mlnotes.kernels.minimal_optimization import (
    PairDistances,
    SMOLimits,
    SMOState,
    move,
    smo_state,
    smo_step,
)

WORKING_ROWS = 512
TRADES = 5  # the fewest between active-set steps
NEWCOMERS = 80  # the most coefficients that one such step may take off their limits
WARY_DAMPING = 2  # past this, pinning many coefficients at once has failed too often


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
            # Outside the set, each coefficient that moves costs a column of K. Trades move few.
            due=TRADES if whole else len(rows) // 2,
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
    return smo_state(_merge_twins(state.beta, X, y, limits), state.residuals, limits), steps


def _merge_twins(beta: Floats, X: Floats, y: Floats, limits: SMOLimits) -> Floats:
    """The same fit from fewer support vectors: repeated rows hand their shares to one another."""
    beta = beta.copy()
    takers: dict[tuple[bytes, float, float], int] = {}
    for j in _free(beta, limits).tolist():
        stop = limits.upper[j] if beta[j] > 0 else limits.lower[j]
        key = (X[j] + 0.0).tobytes(), y[j], stop  # adding 0 turns -0.0 into 0.0
        if (i := takers.setdefault(key, j)) != j:
            t = min(beta[j], stop - beta[i], key=abs)
            beta[i], beta[j] = move(beta[i], t, stop), move(beta[j], -t, 0)
            takers[key] = j if beta[j] else i
    return beta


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
    state: SMOState, K: Floats, limits: SMOLimits, goal: float, most_steps: int, due: int
) -> tuple[SMOState, int]:
    """Trade until the violation is down to the goal, with active-set steps from trade `due` on."""
    distances, damping = PairDistances(K), 0.3
    for step in range(1, most_steps + 1):
        state = smo_step(state, K, distances, limits)
        if step == due and state.violation > goal:
            free = _free(state.beta, limits)
            better = _solve_for_free(state, K, limits, free, damping)
            state, damping = (better, damping / 2) if better else (state, damping * 4)
            damping = min(max(damping, 1e-20), 1e20)
            due += TRADES + len(free) ** 2 // 600  # a larger system takes longer to repay its cost
        if state.violation <= goal:
            break
    return state, step


def _solve_for_free(
    state: SMOState, K: Floats, limits: SMOLimits, free: Ints, damping: float
) -> SMOState | None:
    """An active-set step, which moves all the free coefficients at once. None if it would not help.

    Trades between pairs zigzag down a narrow valley, as a large C or unequal units make, and can
    take millions of steps to cover what one linear system does. More `damping` shortens the step.
    """
    beta, residuals, gain, cost = state
    b = gain[free].sum() / len(free) if len(free) else state.intercept
    breach = np.maximum(gain - b, b - cost)
    breach[free] = np.inf
    rows = np.argsort(-breach)[: min(len(free) + NEWCOMERS, np.count_nonzero(breach > 0))]
    start, rising = beta[rows], gain[rows] > b
    slope = np.where(rising, gain[rows], cost[rows]) - b
    positive = np.where(start == 0, rising, start > 0)  # none may cross zero, where slopes jump
    low, high = np.where(positive, 0, limits.lower[rows]), np.where(positive, limits.upper[rows], 0)
    Q = K.take(rows, axis=0).take(rows, axis=1)
    Q.flat[:: len(Q) + 1] += damping * state.violation / (high - low).max() + 1e-13 * Q.trace()
    new = beta.copy()
    new[rows] = _settle(Q, slope, start, low, high, wary=damping > WARY_DAMPING)
    change = new - beta
    shift = change @ K
    if not change[rows] @ (slope - shift[rows] / 2) > 0:
        return None
    return smo_state(new, residuals - shift, limits)


def _settle(
    Q: Floats, slope: Floats, start: Floats, low: Floats, high: Floats, wary: bool
) -> Floats:
    """Take Newton's step that keeps the sum, pin all that overshoot, and repeat for the rest.

    That may end uphill. A `wary` step stops at the first limit, which is slower but always helps.
    """
    new, loose, system = start.copy(), np.arange(len(start)), Q
    dust = 1e-13 * np.abs(start).max()  # a coefficient this near a limit is on it
    floor, ceiling = low + dust, high - dust
    sides, excess = np.ones((2, len(start))), 0.0
    sides[0] = slope
    for _ in start:  # enough rounds to pin them all, one by one
        _, solutions, singular = dposv(system.T, sides.take(loose, axis=1).T, lower=True)
        u_sum, v_sum = solutions.sum(axis=0).tolist()
        if singular or not 0 < v_sum < np.inf:
            break
        step = solutions @ (1, -(u_sum + excess) / v_sum)
        step -= (step.sum() + excess) / len(loose)  # the sum again, after rounding
        share = 1.0
        if wary:
            room = np.abs(np.where(step > 0, high[loose], low[loose]) - new[loose])
            short = room < np.abs(step)
            share = (room[short] / np.abs(step[short])).min(initial=1)
        new[loose] += share * step
        under, over = new <= floor, new >= ceiling
        aim, new = new, np.where(under, low, np.where(over, high, new))
        if share == 1 and np.abs(new - aim).max() <= dust:
            return new
        loose = (~(under | over)).nonzero()[0]
        if not len(loose):
            break
        change, system = new - start, Q.take(loose, axis=0).take(loose, axis=1)
        sides[0], excess = slope - Q @ change, change.sum()
    return new if wary else start


def _free(beta: Floats, limits: SMOLimits) -> Ints:
    return ((limits.lower < beta) & (beta < limits.upper) & (beta != 0)).nonzero()[0]


def _warn(reason: str) -> None:
    warnings.warn(f"SMO did not converge {reason}.", ConvergenceWarning, stacklevel=5)
