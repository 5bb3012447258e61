"""The Rauch-Tung-Striebel smoother: a backward pass over the Kalman filter's beliefs."""

import numpy as np

from mlnotes.core import Floats
from mlnotes.timeseries.kalman import RELIABLE, ROUNDING, Filtered
from mlnotes.timeseries.state_space import (
    Belief,
    StateSpace,
    apply_each,
    check_covariances,
    check_matrices,
    correlations_and_sds,
)

__all__ = ["kalman_smoother"]


def kalman_smoother(run: Filtered, model: StateSpace) -> Belief:
    """The belief about each state given all the observations, from the filter's run of `model`.

    >>> from mlnotes.timeseries import StateSpace, kalman_filter
    >>> constant = StateSpace(F=1, H=1, Q=0, R=1)
    >>> run = kalman_filter([3, 6], constant, start=(0, 1))
    >>> kalman_smoother(run, constant).mean.ravel().round(3)
    array([3., 3.])
    """
    (m, P), (m_ahead, P_ahead) = run.filtered, run.predicted
    n, k = m.shape
    F = check_matrices(model.F, "F", n, k, k, between=True)
    Q = check_covariances(model.Q, "Q", n, k, between=True)
    W = _inverse_factors(P_ahead[1:])
    G = (P[:-1] @ F[:-1].mT @ W) @ W.mT  # forming the inverse W W' first would lose digits
    keep = np.eye(k) - G @ F[:-1]
    # Each smoothed value is a known part, plus G times the next smoothed value.
    means, covariances = m.copy(), P.copy()
    means[:-1] -= apply_each(G, m_ahead[1:])
    covariances[:-1] = keep @ P[:-1] @ keep.mT + G @ Q[:-1] @ G.mT  # P - G P_ahead G'
    return _backward(G, means, covariances)


def _backward(G: Floats, m: Floats, P: Floats) -> Belief:
    """Run m[t] += G[t] m[t + 1] and P[t] += G[t] P[t + 1] G[t]' from last to first.

    Merging each step with the next halves the problem, and spares a slow loop over t.
    """
    if len(G):
        even, odd = G[::2], G[1::2]
        m[:-1:2] += apply_each(even, m[1::2])
        P[:-1:2] += even @ P[1::2] @ even.mT
        _backward(even[: len(odd)] @ odd, m[::2], P[::2])
        m[1:-1:2] += apply_each(odd, m[2::2])
        P[1:-1:2] += odd @ P[2::2] @ odd.mT
    return Belief(m, P)


def _inverse_factors(P: Floats) -> Floats:
    """Each W with W W' = inv(P), leaving out the directions in which P has no variance."""
    new = np.ones(len(P), bool)
    new[1:] = (P[1:] != P[:-1]).any(axis=(1, 2))
    correlations, sd = correlations_and_sds(P[new])
    values, vectors = np.linalg.eigh(correlations)
    values[values < ROUNDING] = np.inf
    if (values < RELIABLE).any():
        raise ValueError(
            "A predicted covariance is too nearly singular to smooth accurately. Add a little "
            "noise to the diagonal of Q, or use a less vague start."
        )
    return (vectors / np.sqrt(values[:, None]) / sd[:, :, None])[new.cumsum() - 1]
