"""An exact solver for ||y - X w||² / 2n + l1 ||w||₁ + l2 ||w||² / 2, with l1 > 0.

Once the signs of w are known the problem is a linear system, so search for the signs. The method
is after Osborne, Presnell and Turlach (2000).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats
from mlnotes.sparsity.squared_loss import SquaredLoss

__all__ = ["active_set", "descend"]


class State(NamedTuple):
    w: Floats  # (d,)
    optimal: bool


def active_set(loss: SquaredLoss, w: Floats, l1: float, l2: float = 0) -> Iterator[State]:
    """From any start w, admit violators and descend until the KKT conditions hold.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> loss = SquaredLoss(np.eye(2), np.array([1.0, 6.0]))
    >>> [state.w.round(6).tolist() for state in active_set(loss, np.zeros(2), l1=1)]
    [[0.0, 0.0], [0.0, 4.0]]
    """
    while True:
        pull = loss.pull(w) - l2 * w
        excess = np.where(w, np.abs(pull - l1 * np.sign(w)), np.abs(pull) - l1)
        violated = excess > loss.tolerance(w)
        optimal = not np.count_nonzero(violated)
        yield State(w, optimal)
        if optimal:
            return
        signs = admit(loss, w, pull, violated)
        w = descend(loss, w, signs, pull - l1 * signs, l2)


def descend(loss: SquaredLoss, w: Floats, signs: Floats, force: Floats, l2: float) -> Floats:
    """Head for the minimum with these signs, dropping any w_j that reaches 0.

    >>> from mlnotes.sparsity import SquaredLoss
    >>> loss = SquaredLoss(np.eye(2), np.array([1.0, 6.0]))
    >>> w = signs = np.ones(2)
    >>> descend(loss, w, signs, force=loss.pull(w) - signs, l2=0).round(6)
    array([0., 4.])
    """
    w, A = w.copy(), signs.nonzero()[0]
    while len(A):
        step = loss.solve(A, l2, force[A])
        flips = signs[A] * (w[A] + step) < 0
        if not np.count_nonzero(flips):
            w[A] += step
            break
        reach = np.divide(-w[A], step, out=np.ones(len(A)), where=flips)
        first = reach.min()  # the fraction of the step at which a sign changes
        stopped = flips & (reach == first)
        w[A] = np.where(stopped, 0, w[A] + first * step)
        A, force = A[~stopped], (1 - first) * force
    return w


def admit(loss: SquaredLoss, w: Floats, pull: Floats, violated: np.ndarray) -> Floats:
    """The signs of w, with each violator at zero given the sign of its pull."""
    entering = (violated & (w == 0)).nonzero()[0]
    # Past n columns the lasso's system is singular and the surplus must leave one at a time.
    # So admit only the strongest, and fewer of them as the active set nears that size.
    room = max(abs(loss.n - int(np.count_nonzero(w))) // 2, 5)
    if len(entering) > room:
        entering = entering[np.argpartition(-np.abs(pull[entering]), room)[:room]]
    signs = np.sign(w)
    signs[entering] = np.sign(pull[entering])
    return signs
