"""Sequential minimal optimization (SMO), for the dual of every support vector machine.

Minimize ½ βᵀKβ - yᵀβ + ε‖β‖₁, subject to Σβ = 0 and lower ≤ β ≤ upper. To classify, y is ±1,
ε is 0, and βᵢ lies between 0 and Cyᵢ. To regress, it lies between -C and C.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import EPSILON, Floats, check_floats, check_number, check_same_order
from mlnotes.kernels.gram import check_mercer

__all__ = ["SMOLimits", "SMOState", "smo", "smo_state", "smo_step"]


class SMOLimits(NamedTuple):
    """The range of each coefficient, and the half-width of the tube."""

    lower: Floats
    upper: Floats
    epsilon: float


class SMOState(NamedTuple):
    beta: Floats
    residuals: Floats  # y - Kβ
    gain: Floats  # how fast the objective falls as each β rises; -inf at its upper limit
    cost: Floats  # how fast it climbs as each β falls; inf at its lower limit

    @property
    def violation(self) -> float:
        """The best rate of profit from any trade. It is at most 0 at the minimum."""
        return float(self.gain[self.gain.argmax()] - self.cost[self.cost.argmin()])

    @property
    def intercept(self) -> float:
        """At the minimum, any b from the largest gain to the least cost is optimal."""
        return float(self.gain.max() + self.cost.min()) / 2


class PairDistances(dict[np.intp, Floats]):
    """Item i holds ‖φ(xᵢ) - φ(xⱼ)‖ for every j. Most rows are never needed, so each waits its turn.

    The distances are raised by a rounding error, so that we can divide by them for twins.
    """

    def __init__(self, K: Floats) -> None:
        self.K, self.own = K, K.diagonal() * (1 + 8 * EPSILON)

    def __missing__(self, i: np.intp) -> Floats:
        self[i] = np.sqrt(np.maximum(self.own[i] + self.own - 2 * self.K[i], 1e-200))
        return self[i]


def smo_state(beta: Floats, residuals: Floats, limits: SMOLimits) -> SMOState:
    """The gain from raising each coefficient, and the cost of lowering it.

    >>> from mlnotes.kernels import SMOLimits
    >>> limits = SMOLimits(lower=np.array([-9.0, 0]), upper=np.array([0, 9.0]), epsilon=0)
    >>> smo_state(np.zeros(2), np.array([-1.0, 1]), limits).gain
    array([-inf,   1.])
    """
    lower, upper, epsilon = limits
    gain = cost = residuals
    if epsilon:  # |β| grows on leaving zero in either direction
        gain = residuals - np.where(beta < 0, -epsilon, epsilon)
        cost = residuals - np.where(beta > 0, epsilon, -epsilon)
    gain = np.where(beta < upper, gain, -np.inf)
    cost = np.where(beta > lower, cost, np.inf)
    return SMOState(beta, residuals, gain, cost)


def smo_step(
    state: SMOState, K: Floats, distances: Floats | PairDistances, limits: SMOLimits
) -> SMOState:
    """Raise one coefficient, and lower another by as much.

    >>> from mlnotes.kernels import SMOLimits, smo_state
    >>> limits = SMOLimits(lower=np.array([-9.0, 0]), upper=np.array([0, 9.0]), epsilon=0)
    >>> start = smo_state(np.zeros(2), np.array([-1.0, 1]), limits)
    >>> smo_step(start, np.diag([0, 4.0]), np.array([[1e-9, 2], [2, 1e-9]]), limits).beta
    array([-0.5,  0.5])
    """
    beta, residuals, gain, cost = state
    i = gain.argmax()
    j = ((gain[i] - cost) / distances[i]).argmax()
    # Stop at zero too, where the slope of ε|β| jumps.
    top = 0.0 if beta[i] < 0 else limits.upper[i]
    bottom = 0.0 if beta[j] > 0 else limits.lower[j]
    best = (gain[i] - cost[j]) / distances[i][j] ** 2
    t = min(best, top - beta[i], beta[j] - bottom)
    beta = beta.copy()
    beta[i], beta[j] = move(beta[i], t, top), move(beta[j], -t, bottom)
    return smo_state(beta, residuals - t * (K[i] - K[j]), limits)


def move(value: float, change: float, stop: float) -> float:
    """value + change, but exactly `stop` if only rounding would keep it from there."""
    return stop if abs(stop - value) <= abs(change) * (1 + 1e-12) else value + change


def smo(
    K: ArrayLike, y: ArrayLike, lower: ArrayLike, upper: ArrayLike, epsilon: float = 0
) -> Iterator[SMOState]:
    """The states from β = 0, for a Gram matrix K, until only rounding error is left to gain.

    That can take very many steps, so read them with `take`.

    >>> *_, last = smo([[1, -1], [-1, 1]], [-1, 1], lower=[-9, 0], upper=[0, 9])
    >>> last.beta.round(9)
    array([-0.5,  0.5])
    """
    check_same_order(K, y, lower, upper)
    K, y = check_floats(K, "K", ndim=2), check_floats(y, "y", ndim=1)
    check_mercer(K)
    limits = SMOLimits(
        check_floats(lower, "lower", ndim=1, at_most=0),
        check_floats(upper, "upper", ndim=1, at_least=0),
        check_number(epsilon, "epsilon", at_least=0),
    )
    if not len(K) == len(y) == len(limits.lower) == len(limits.upper):
        raise ValueError("y, lower and upper must each have one value for each row of K.")
    if not (limits.lower.any() and limits.upper.any()):
        raise ValueError("Some coefficient must be free to rise, and some coefficient to fall.")
    state, distances = smo_state(np.zeros(len(y)), y.copy(), limits), PairDistances(K)
    yield state
    while state.violation > 8 * EPSILON * np.abs(y).max():
        state = smo_step(state, K, distances, limits)
        yield state
