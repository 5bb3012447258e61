"""The recursion that filtering, smoothing and Viterbi share: a vector times matrix after matrix.

They differ only in what "times" means. Time runs along the last axis.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from mlnotes.core import Floats

Dot: TypeAlias = Callable[[Floats, Floats], Floats]  # an inner product along the first axis

MOST_PAIRED = 14  # with more states, K³ work for a pair costs more than a turn of the loop


def dot(a: Floats, b: Floats) -> Floats:
    """Σ a b, for probabilities."""
    return np.einsum("i...,i...->...", a, b)


def max_dot(a: Floats, b: Floats) -> Floats:
    """log max a b, from the logarithms of a and b."""
    return np.maximum.reduce(a + b)


def log_dot(a: Floats, b: Floats) -> Floats:
    """log Σ a b, from the logarithms of a and b."""
    if a.size + b.size < 300:  # one call, but a slow one for each term
        return np.logaddexp.reduce(a + b)
    (shrunk_a, top_a), (shrunk_b, top_b) = shrink(a), shrink(b)
    sums = dot(shrunk_a, shrunk_b)
    if sums.min() > 1e-280:  # so no term that matters has underflowed
        return np.log(sums) + top_a + top_b
    terms, top = shrink(a + b)
    with np.errstate(divide="ignore"):
        return np.log(terms.sum(axis=0)) + top


def shrink(logs: Floats) -> tuple[Floats, Floats]:
    """exp(logs - top) and top, the largest along the first axis: finite even if all are log 0."""
    top = logs.max(axis=0, initial=-1e300)
    shifted = logs - top
    return np.exp(shifted, out=shifted), top


def scan(vector: Floats, steps: Floats, times: Dot) -> Floats:
    """The vector after each of the (K, K, T) `steps`, as (K, T)."""
    K, _, T = steps.shape
    after = np.empty((K, T))
    if T < 8 or K > MOST_PAIRED:
        for t in range(T):
            after[:, t] = vector = times(vector[:, None], steps[:, :, t])
        return after
    # Matrix products are associative: merge the steps in pairs, solve the problem of half the
    # length, then fill in the times between. Python makes log T calls in place of T.
    even, odd = steps[:, :, 0::2].copy(), steps[:, :, 1::2].copy()
    pairs = times(even.swapaxes(0, 1)[:, :, None, : T // 2], odd[:, None])
    after[:, 1::2] = scan(vector, pairs, times)
    before = np.concatenate([vector[:, None], after[:, 1:-1:2]], axis=1)
    after[:, 0::2] = times(before[:, None], even)
    return after
