"""How much a Markov chain's draws are worth, and whether several chains agree.

Both functions take the draws of one quantity: a vector, or one row for each chain.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import irfft, next_fast_len, rfft
from scipy.special import ndtri

from mlnotes.core import Floats, check_floats

__all__ = ["effective_sample_size", "r_hat"]

FEWEST_DRAWS = 20
UNUSUAL = 20  # times the mean stay; a healthy chain stays so long with a chance of about exp(-20)


def effective_sample_size(chains: ArrayLike) -> float:
    """How many independent draws would estimate the mean as well as these do.

    `chains` holds the draws of one quantity: a vector, or a row for each chain.

    >>> round(effective_sample_size([0] + [1] * 999))
    1
    """
    halves, stalls = _halves_and_stalls(chains)
    halves = halves - halves[0, 0]
    halves /= np.abs(halves).max()  # so that squares neither overflow nor underflow
    within, total = _variances(halves)
    # Disagreement between chains counts as correlation that never dies away.
    r = 1 - (within - _autocovariance(halves)) / total
    r[0] = 1
    # The true sums of pairs fall towards zero. What fails to do so is noise.
    pairs = np.minimum.accumulate(r[:-1:2] + r[1::2])
    tau = 2 * pairs[pairs > 0].sum() - 1
    # Draws that alternate can push the estimate of tau to zero or below.
    tau = max(tau, 1 / math.log10(halves.size))
    # A stall repeats one draw, which no correlation shows if it stays at the mean.
    return float(halves.size / max(tau, stalls @ stalls / halves.size))


def r_hat(chains: ArrayLike) -> float:
    """Rank-normalized split R-hat, near 1 if the half-chains agree in location and spread.

    `chains` is as for `effective_sample_size`, with at least 20 draws in each. The result is
    infinite if a chain stalls: it stays at one value for half of its length, and that is not the
    usual wait between rare events.

    >>> r_hat([[0] * 50, [1] * 50])
    inf
    """
    halves, stalls = _halves_and_stalls(chains)
    if stalls.size:
        return math.inf
    ratios = []
    for values in halves, np.abs(halves - np.median(halves)):
        if np.ptp(values, axis=1).any():
            within, total = _variances(_normal_scores(values))
            ratios.append(total / within)
        elif np.ptp(values):
            return math.inf  # each half keeps its own distance from the median
    return math.sqrt(max(ratios))


def _halves_and_stalls(chains: ArrayLike) -> tuple[Floats, Floats]:
    """Each chain cut in two, so that drift shows as disagreement, and the lengths of any stalls."""
    draws = np.atleast_2d(check_floats(chains, "chains"))
    if draws.shape[1:] == (1,):
        draws = draws.T
    if draws.ndim > 2 or len(draws) > draws.shape[1]:
        raise ValueError(
            f"chains has the shape {draws.shape}. Give the draws of one quantity, "
            "with a row for each chain and no more chains than draws."
        )
    if draws.shape[1] < FEWEST_DRAWS:
        raise ValueError(f"Each chain needs at least {FEWEST_DRAWS} draws.")
    length = draws.shape[1] // 2
    halves = np.vstack([draws[:, :length], draws[:, -length:]])
    if halves.min() == halves.max():
        raise ValueError("The draws never change: the chain is stuck, or the quantity is fixed.")
    return halves, np.minimum(_stalls(draws), 2.0 * length)


def _stalls(draws: Floats) -> Floats:
    """The lengths of the stays at one value that last for half of a chain or more.

    The indicator of a rare event also rests for long, however well the chain mixes. So a stay is
    excused if some chain comes back to that value, and the other stays there are long too.
    """
    arrives = np.ones(draws.shape, dtype=bool)
    arrives[:, 1:] = draws[:, 1:] != draws[:, :-1]
    starts = np.flatnonzero(arrives)
    stays, values = np.diff(starts, append=draws.size), draws[arrives]

    def is_usual(i: int) -> bool:
        alike = values == values[i]
        chain = starts[alike] // draws.shape[1]
        comes_back = np.any(chain[1:] == chain[:-1])
        alike[i] = False
        return bool(comes_back and stays[i] < UNUSUAL * stays[alike].mean())

    long = np.flatnonzero(stays >= draws.shape[1] // 2).tolist()
    return np.array([stays[i] for i in long if not is_usual(i)], dtype=float)


def _variances(chains: Floats) -> tuple[float, float]:
    """The variance within a chain, and that plus the variance between chains."""
    length = chains.shape[1]
    within = chains.var(axis=1, ddof=1).mean()
    return within, (length - 1) / length * within + chains.mean(axis=1).var(ddof=1)


def _autocovariance(chains: Floats) -> Floats:
    """At every lag, averaged over the chains."""
    length = chains.shape[1]
    padded = next_fast_len(2 * length, real=True)  # keeps the end from wrapping round
    spectra = rfft(chains - chains.mean(axis=1, keepdims=True), padded)
    return irfft(np.mean(np.abs(spectra) ** 2, axis=0), padded)[:length] / length


def _normal_scores(values: Floats) -> Floats:
    """The normal quantile of each value's rank. Ties share their mean rank."""
    _, which, counts = np.unique(values.ravel(), return_inverse=True, return_counts=True)
    ranks = counts.cumsum() - (counts - 1) / 2
    return ndtri((ranks - 3 / 8) / (values.size + 1 / 4))[which].reshape(values.shape)
