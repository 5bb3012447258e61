"""Telling a narrow component from a collapsed one, whatever the units of the data."""

from typing import NamedTuple

import numpy as np

from mlnotes.core import Floats, Ints
from mlnotes.latent.expectation_maximization import EMState, maximize
from mlnotes.latent.mixture import Mixture
from mlnotes.latent.prior import MixturePrior

NEGLIGIBLE = 1e-10  # a variance below this share of a feature's squared spread counts as none
EMPTY = 0.01  # a component responsible for less than this many points has none


class Diagnosis(NamedTuple):
    collapsed: list[int]  # components that are empty, or vary in fewer directions than the data
    flat: bool  # whether the data themselves fail to vary in some direction


def diagnose(
    X: Floats,
    last: EMState,
    kind: str,
    floor: Floats | float,
    spread: Floats,
    prior: MixturePrior | None,
) -> Diagnosis:
    """What would be wrong with the `last` state of EM, were its floor taken away."""
    n, d = X.shape
    used, available = dimensions(last.mixture.widened(-floor), spread), d
    if used.min() < d:
        whole = maximize(X, np.ones((n, 1)), kind, prior=prior)
        available = int(dimensions(whole, spread)[0])
    collapsed = (used < available) | (last.responsibilities.sum(axis=0) < EMPTY)
    return Diagnosis(np.flatnonzero(collapsed).tolist(), flat=available < d)


def spreads(X: Floats) -> Floats:
    """The length that each column occupies: its median gap times its number of distinct values.

    Unlike the standard deviation, this does not grow with an outlier or with the empty space
    between clusters. A constant column borrows the least spread of the others.
    """
    gaps = np.diff(np.sort(X, axis=0), axis=0)
    gaps.sort(axis=0)
    count = (gaps > 1e-13 * gaps[-1]).sum(axis=0)  # ties, exact or to rounding, leave no gap
    spread = (count + 1) * gaps[-1 - count // 2, np.arange(X.shape[1])]
    return np.where(count > 0, spread, min(spread[count > 0].tolist(), default=1.0))


def dimensions(mixture: Mixture, spread: Floats) -> Ints:
    """The number of directions in which each component has more than a negligible variance."""
    S = mixture.covariances
    S = S / (spread**2 if mixture.diagonal else np.outer(spread, spread))
    variances = S if mixture.diagonal else np.linalg.eigvalsh(S)
    return (variances > NEGLIGIBLE).sum(axis=1)
