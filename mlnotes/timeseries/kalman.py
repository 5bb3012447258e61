"""The Kalman filter."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dpotrf, dtrtri

from mlnotes.core import Floats, check_floats
from mlnotes.timeseries.state_space import (
    Belief,
    StateSpace,
    apply_each,
    check_covariances,
    check_matrices,
    check_readings,
    control_pushes,
)

__all__ = ["Correction", "Filtered", "kalman_correct", "kalman_filter", "kalman_predict"]

ROUNDING = 1e-14  # a relative difference that may be rounding error alone
RELIABLE = 1e-12  # a variance this far below another is left with about four correct digits
MOST_ENTRIES = 250_000_000  # in the covariances of all the times together
ROOT_2PI = np.sqrt(2 * np.pi)


class Correction(NamedTuple):
    belief: Belief
    gain: Floats  # (k, d)
    log_density: Floats


class Filtered(NamedTuple):
    predicted: Belief  # about each state, given the earlier observations
    filtered: Belief  # given its own observation too
    innovations: Floats  # (n, d), NaN in the gaps
    innovation_covariances: Floats  # (n, d, d)
    log_densities: Floats  # (n,), 0 in the gaps

    @property
    def log_likelihood(self) -> float:
        return float(self.log_densities.sum())


def kalman_predict(belief: Belief, F: Floats, Q: Floats, push: Floats) -> Belief:
    """Carry a belief one step forward in time. `push` is B u.

    >>> kalman_predict(([2.0], [[1.0]]), F=np.array([[3]]), Q=np.eye(1), push=np.zeros(1))
    Belief(mean=array([6.]), covariance=array([[10.]]))
    """
    m, P = belief
    return Belief(F @ m + push, F @ P @ F.T + Q)


def kalman_correct(belief: Belief, y: Floats, H: Floats, R: Floats) -> Correction:
    """Condition a belief on the observation y.

    >>> prior = np.array([10.0]), np.array([[4.0]])
    >>> kalman_correct(prior, np.array([12.0]), H=np.eye(1), R=np.eye(1)).belief
    Belief(mean=array([11.6]), covariance=array([[0.8]]))
    """
    m, P = belief
    e = y - m @ H.T  # rows, so that m may hold many means
    cross = P @ H.T
    whiten = inverse_root(H @ cross + R)  # of S
    K = cross @ whiten.T @ whiten  # P H' inv(S)
    keep = np.eye(len(P)) - K @ H
    after = Belief(m + e @ K.T, keep @ P @ keep.T + K @ R @ K.T)
    white = e @ whiten.T
    log_density = (np.log(whiten.diagonal() / ROOT_2PI) - white * white / 2).sum(-1)
    return Correction(after, K, log_density)


def inverse_root(S: Floats) -> Floats:
    """The triangular W with W' W = inv(S). On a tiny S, NumPy's checks outlast LAPACK's work."""
    root, failed = dpotrf(S, lower=True)
    if failed and np.isfinite(S).all():
        raise np.linalg.LinAlgError("The covariance of the observation is singular.")
    return dtrtri(root, lower=True)[0] if S.size else S


def kalman_filter(
    y: ArrayLike,
    model: StateSpace,
    start: tuple[ArrayLike, ArrayLike],
    u: ArrayLike | None = None,
) -> Filtered:
    """Filter y, which has a row for each time and NaN for each missing reading.

    `start` is the mean and covariance of the first state, before its observation. To forecast,
    end y with NaNs. Keep the starting variances below 1e12 times the noise. A covariance is kept
    for each time, and together they may hold at most 250 million numbers.

    >>> from mlnotes.timeseries import StateSpace
    >>> run = kalman_filter([12], StateSpace(F=1, H=1, Q=0, R=1), start=(10, 4))
    >>> round(run.filtered.mean.item(), 9), round(run.filtered.covariance.item(), 9)
    (11.6, 0.8)
    """
    y = check_readings(y)
    first = check_floats(start[0], "The starting mean").ravel()
    (n, d), k = y.shape, len(first)
    check_size(n, max(k, d))
    P = check_covariances(start[1], "The starting covariance", 1, k)[0]
    F = check_matrices(model.F, "F", n, k, k, between=True)
    Q = check_covariances(model.Q, "Q", n, k, between=True)
    H, R = check_matrices(model.H, "H", n, d, k), check_covariances(model.R, "R", n, d)
    with np.errstate(over="ignore", invalid="ignore"):
        predicted, filtered, log_densities = _forward(
            y, F, H, Q, R, control_pushes(model.B, u, n, k), Belief(first, P)
        )
    if not all(np.isfinite(part).all() for part in (*predicted, *filtered, log_densities)):
        raise ValueError("The filter overflowed: the state grows without limit, or y is too large.")
    S = H @ predicted.covariance @ H.mT + R
    _check_rounding(predicted.covariance, filtered.covariance + Q, S, R, ~np.isnan(y))
    return Filtered(predicted, filtered, y - apply_each(H, predicted.mean), S, log_densities)


def check_size(n: int, k: int) -> None:
    if n * k**2 > MOST_ENTRIES:
        raise ValueError(
            f"A {k} by {k} covariance for each of {n} times makes over {MOST_ENTRIES:,} numbers. "
            "Use a shorter series or a smaller model."
        )


def _forward(
    y: Floats, F: Floats, H: Floats, Q: Floats, R: Floats, push: Floats, belief: Belief
) -> tuple[Belief, Belief, Floats]:
    """Correct and predict in turn. Once the covariance settles, do a whole stretch at once."""
    n, k = push.shape
    predicted, filtered = (Belief(np.empty((n, k)), np.empty((n, k, k))) for _ in range(2))
    log_densities, seen = np.empty(n), ~np.isnan(y)
    changes = np.zeros(n + 1, bool)
    changes[0] = changes[n] = True
    for stack in (F, H, Q, R, seen[:, None]):
        if stack.strides[0]:  # a repeated matrix has stride 0
            changes[1:n] |= (stack[1:] != stack[:-1]).any(axis=(1, 2))
    t, K, complete = 0, np.empty(0), seen.sum(axis=1) == y.shape[1]
    while t < n:
        if changes[t]:
            rows = slice(None) if complete[t] else seen[t]
            H_seen, R_seen = H[t][rows], R[t][rows][:, rows]
        now: int | slice = t
        (m, P), stop = belief, t + 1
        if not changes[t] and _settled(P, predicted.covariance[t - 1]):
            stop = t + int(changes[t:].argmax())
            inputs = y[t : stop - 1, rows] @ (F[t] @ K).T + push[t : stop - 1]
            m = _recur(F[t] - F[t] @ K @ H_seen, np.vstack([m, inputs]))
            now, belief = slice(t, stop), Belief(m, P)
        try:
            after, K, log_densities[now] = kalman_correct(belief, y[now, rows], H_seen, R_seen)
        except np.linalg.LinAlgError:
            raise ValueError(
                f"The covariance of observation {t} is singular: the model leaves it no room to "
                "vary, or the start is so vague that R is lost in rounding."
            ) from None
        predicted.mean[now], predicted.covariance[now] = belief
        filtered.mean[now], filtered.covariance[now] = after
        last = after if now == t else Belief(after.mean[-1], after.covariance)
        belief, t = kalman_predict(last, F[t], Q[t], push[stop - 1]), stop
    return predicted, filtered, log_densities


def _settled(P: Floats, previous: Floats) -> bool:
    if abs(P.item(0) - previous.item(0)) > ROUNDING * abs(P.item(0)):  # usually enough to tell
        return False
    sd = np.sqrt(np.abs(P.diagonal()))
    return bool((np.abs(P - previous) <= ROUNDING * sd * sd[:, None]).all())


def _recur(A: Floats, x: Floats) -> Floats:
    """Run x[t] += A x[t - 1] from first to last, in log n passes that each reach twice as far."""
    reach = 1
    while reach < len(x) and A.any():
        x[reach:] += x[:-reach] @ A.T
        A, reach = A @ A, 2 * reach
    return x


def _check_rounding(before: Floats, after: Floats, S: Floats, R: Floats, seen: np.ndarray) -> None:
    """Refuse a run in which a variance fell so far that what is left may be rounding error."""
    k, d = before.shape[1], S.shape[1]
    lost = np.zeros(seen.shape, bool)
    if k == 1:  # the Joseph form squares the rounding error of a single gain
        lost |= ((after > 0) & (after < RELIABLE**2 * before))[:, 0]
    if k > 1 or d > 1:
        left = S.diagonal(0, 1, 2)
        if d > 1:  # the variance of each number in a reading, given the numbers before it
            S_seen = np.where(seen[:, None] & seen[:, :, None], S, np.eye(d))
            left = np.linalg.cholesky(S_seen).diagonal(0, 1, 2) ** 2
        lost |= left < RELIABLE * np.maximum.accumulate((S - R).diagonal(0, 1, 2))
    if lost[seen].any():
        raise ValueError(
            "A predicted variance is over 1e12 times a later one, which is then lost in "
            "rounding. Use a less vague start."
        )
