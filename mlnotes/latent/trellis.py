"""The recursion that filtering, smoothing and Viterbi share: a vector times matrix after matrix.

They differ only in what "times" means. Each scan takes (K, K, T) `steps`, and gives the vector
after each of them, as (K, T). None makes a NumPy call for each time, unless K is large.
"""

import math

import numpy as np
from scipy.linalg.blas import dtbsv

from mlnotes.core import Floats

MOST_PAIRED = 14  # with more states, K³ work for a pair costs more than a turn of the loop
LEAST_LOG = -1e300  # stands in for log 0 where it is subtracted


def max_scan(vector: Floats, steps: Floats) -> Floats:
    """v[k] ← max over j of v[j] + step[j, k]: in logarithms, the best path to each state."""
    K, _, T = steps.shape
    if T < 14 or K > MOST_PAIRED:
        rows = np.empty((T, K))
        for t, step in enumerate(steps.transpose(2, 0, 1)):
            vector = np.maximum.reduce(vector[:, None] + step, out=rows[t])
        return rows.T
    # Matrix products are associative: merge the steps in pairs, solve the problem of half the
    # length, then fill in the times between. Python makes log T calls in place of T.
    even, odd = steps[:, :, 0::2].copy(), steps[:, :, 1::2].copy()
    pairs = np.maximum.reduce(even.swapaxes(0, 1)[:, :, None, : T // 2] + odd[:, None])
    path = np.empty((K, T + 1))
    path[:, 0], path[:, 2::2] = vector, max_scan(vector, pairs)
    even += path[:, None, :-1:2]
    path[:, 1::2] = np.maximum.reduce(even)
    return path[:, 1:]


def sum_scan(vector: Floats, steps: Floats) -> Floats:
    """v[k] ← Σ v[j] step[j, k]. Taken together, these equations are a banded triangular system."""
    K, _, T = steps.shape
    band, after = np.zeros((T, 2 * K * K)), np.zeros((T, K))
    # BLAS keeps each column from its diagonal down, so step[j, k] is K + k - j places into one.
    band[:-1, K:].reshape(T - 1, K, 2 * K - 1)[:, :, :K] = -steps[:, :, 1:].transpose(2, 0, 1)
    after[0] = vector.dot(steps[:, :, 0])
    solution = dtbsv(2 * K - 1, band.reshape(-1, 2 * K).T, after.ravel(), lower=1, diag=1)
    return solution.reshape(T, K).T


def log_scan(vector: Floats, steps: Floats) -> Floats:
    """`sum_scan` with everything in logarithms, for at most `longest_log_scan(K)` steps.

    The sum over the paths to a state is between 1 and Kᵀ times the best of them. Measured in
    that unit, it can neither underflow nor overflow, however improbable the state.
    """
    best = max_scan(vector, steps)
    relative = np.concatenate([vector[:, None], best[:, :-1]], axis=1)[:, None] + steps
    relative -= np.maximum(best, LEAST_LOG)
    sums = sum_scan(np.ones(len(vector)), np.exp(relative, out=relative))
    return best + np.log(np.maximum(sums, 0.5))  # a sum is 0 only where the best is log 0


def longest_log_scan(K: int) -> int:
    """The T at which Kᵀ reaches 1e280."""
    return int(280 / math.log10(max(K, 2)))
