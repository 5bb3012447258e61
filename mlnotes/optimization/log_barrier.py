"""The barrier method for linear programs: follow the central path through the interior."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dgeqrf, dtrtrs

from mlnotes.core import Floats, check_number
from mlnotes.optimization.tableau import check_inequalities

__all__ = ["BarrierState", "barrier", "barrier_step"]

GAP = 1e-9  # stop when mu is this share of the size of the cost
SMALLEST = 1e-18  # a cost that has shrunk to this share of its first size counts as zero
CENTRED = 1e-10  # the squared Newton decrement at which x counts as on the path
MAX_NEWTON_STEPS = 500
RUNAWAY = 1e60  # growth of a slack


class BarrierState(NamedTuple):
    x: Floats  # (d,) strictly feasible
    mu: float  # the weight of the barrier; infinite at the start, which is off the path
    y: Floats  # (m,) dual prices, mu / slack
    gap: float  # (m + d) mu, a bound on how far c @ x is above the minimum


def barrier_step(c: Floats, G: Floats, slack: Floats, mu: float) -> tuple[Floats, float]:
    """A Newton step on c @ x / mu - sum(log(slack)), and its squared length in the Hessian.

    >>> barrier_step(np.array([1.0]), np.array([[-1.0]]), slack=np.array([0.5]), mu=1)
    (array([0.25]), 0.25)
    """
    J = G / slack[:, None]
    gradient = c / mu + J.sum(axis=0)
    # With J = QR, the Hessian is J.T @ J = R.T @ R. LAPACK leaves R in the top rows.
    R = dgeqrf(J, lwork=J.size)[0][: len(c)]
    half, singular = dtrtrs(R, -gradient, trans=True)  # solve R.T @ half = -gradient
    if singular:
        raise np.linalg.LinAlgError("No constraint limits x in some direction.")
    step, _ = dtrtrs(R, half)  # solve R @ step = half
    return step, float(half @ half)


def barrier(
    c: ArrayLike, A_ub: ArrayLike, b_ub: ArrayLike, x: ArrayLike, shrink: float = 0.2
) -> Iterator[BarrierState]:
    """Minimize c @ x with A_ub @ x <= b_ub and x >= 0, from an `x` strictly inside them all.

    Each state after the start is on the central path, with mu `shrink` times the one before.

    >>> *_, last = barrier([-3, -2], [[1, 1], [1, 3]], [4, 6], x=[1, 1])
    >>> last.x.round(6), last.y.round(6)
    (array([4., 0.]), array([3., 0.]))
    """
    c, G, h, x = check_inequalities(c, A_ub, b_ub, x, "x")
    shrink = check_number(shrink, "shrink", above=0, below=1)
    m, slack = len(h) - len(c), h - G @ x
    if slack.min() <= 0:
        raise ValueError("x must be strictly feasible: x > 0 and A_ub @ x < b_ub.")
    yield BarrierState(x, np.inf, np.full(m, np.inf), np.inf)

    mu = first = float(np.abs(c) @ x) or 1.0  # in the units of the cost
    start, travelled, stride = x, 0.0, 1.0
    while True:
        x, slack = _centre(c, G, h, x, slack, mu, stride)
        yield BarrierState(x, mu, mu / slack[:m], len(h) * mu)
        # A far start inflates the distance travelled, and an offset inflates x: trust the smaller.
        travelled = max(travelled, float(np.abs(c) @ np.abs(x - start)))
        if mu <= GAP * max(min(travelled, float(np.abs(c) @ x)), SMALLEST * first):
            return
        # From the path, `shrink` of a Newton step follows the path's tangent to the new mu.
        mu, stride = shrink * mu, shrink


def _centre(
    c: Floats, G: Floats, h: Floats, x: Floats, slack: Floats, mu: float, t: float
) -> tuple[Floats, Floats]:
    """The point of the central path for mu, and its slacks. The first step is cut to t."""
    ceiling, rounding = RUNAWAY * slack, 1e-6 * np.abs(G)
    for _ in range(MAX_NEWTON_STEPS):
        step, decrement = barrier_step(c, G, slack, mu)
        used = G.dot(step) / slack
        # Halve the step until it stays inside and gains a quarter of what it promises.
        while decrement > 0.1 and (
            t * used.max() >= 1 or -(np.log1p(-t * used) + t * used).sum() > 0.75 * t * decrement
        ):
            t /= 2
        x = x + t * step
        measured = h - G.dot(x)  # rounding swamps a tiny slack, so that is updated by its ratio
        slack = np.where(measured > rounding.dot(x), measured, slack * (1 - t * used))
        if decrement < CENTRED and t == 1:  # only a whole step squares the error
            return x, slack
        t = 1.0
        if np.count_nonzero(slack > ceiling):
            raise ValueError(
                "There is no central path: the problem, or its set of optima, is unbounded."
            )
    raise ValueError("Newton's method lost the central path: the problem is too ill-conditioned.")
