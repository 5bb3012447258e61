"""Probabilities from counts, with something held back for what has not been seen."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number

__all__ = ["GoodTuring", "additive_smoothing", "adjusted_counts", "count_density", "good_turing"]

LARGEST_COUNT = 2.0**53 - 1  # past this, a float cannot tell r from r + 1


class GoodTuring(NamedTuple):
    probabilities: Floats  # one for each count given
    unseen_mass: float  # the chance that the next observation is of a new kind


def additive_smoothing(counts: ArrayLike, alpha: float = 1.0) -> Floats:
    """Add the pseudo-count `alpha` to each count, and normalize. Include the counts of zero.

    >>> additive_smoothing([3, 0])
    array([0.8, 0.2])
    """
    padded = check_floats(counts, "counts", ndim=1, at_least=0, at_most=LARGEST_COUNT)
    padded = padded + check_number(alpha, "alpha", at_least=0, at_most=LARGEST_COUNT)
    if not padded.any():
        raise ValueError("Every count is zero, so alpha must be above zero.")
    return padded / padded.sum()


def count_density(r: Floats, N: Floats) -> Floats:
    """Spread each N_r over the gap that reaches halfway to the counts on either side.

    >>> count_density(r=np.array([1, 2, 6]), N=np.array([9, 5, 1]))
    array([9.  , 2.  , 0.25])
    """
    fenced = np.concatenate([[0], r, [2 * r[-1] - r[-2]]])
    return 2 * N / (fenced[2:] - fenced[:-2])


def adjusted_counts(r: Floats, N: Floats) -> Floats:
    """Gale and Sampson's r*, where N[i] kinds were each seen r[i] times and r increases.

    >>> adjusted_counts(np.array([1, 2]), np.array([4, 1])).round(2)
    array([0.5 , 1.33])
    """
    slope, _ = np.polyfit(np.log(r), np.log(count_density(r, N)), 1)
    if slope >= -1:
        warnings.warn(
            f"The log-log slope is {slope:.2f}, not below -1: these counts "
            "have too few rare kinds to suit simple Good-Turing.",
            stacklevel=3,
        )
    smooth = (r + 1) * (1 + 1 / r) ** slope

    N_next = np.append(np.where(np.diff(r) == 1, N[1:], 0), 0)
    turing = (r + 1) * N_next / N
    error = (r + 1) / N * np.sqrt(N_next * (1 + N_next / N))
    differs = (N_next > 0) & (np.abs(turing - smooth) > 1.96 * error)
    # After the first r at which the two agree, the line is used for good.
    return np.where(np.logical_and.accumulate(differs), turing, smooth)


def good_turing(counts: ArrayLike) -> GoodTuring:
    """Simple Good-Turing probabilities, from the number of times that each kind was seen.

    Kinds with a count of zero share the unseen mass equally. If none is listed, that mass
    belongs to kinds outside the list, and the probabilities add up to 1 - unseen_mass.

    >>> estimate = good_turing([5, 2, 1, 1, 1, 0, 0])
    >>> estimate.unseen_mass, estimate.probabilities[-2:]
    (0.3, array([0.15, 0.15]))
    """
    given = check_floats(counts, "counts", ndim=1, at_least=0, at_most=LARGEST_COUNT)
    r, kinds = np.unique(given, return_counts=True)
    if np.any(r % 1):
        raise ValueError("counts must be whole numbers, not shares or weights.")
    unseen_kinds = kinds[r == 0].sum()
    r, N = r[r > 0], kinds[r > 0].astype(float)
    if len(r) < 2:
        raise ValueError("Fitting a line needs at least two different counts above zero.")
    if r[0] > 1:
        raise ValueError(
            "No kind was seen exactly once, so Good-Turing would call a new kind impossible. "
            "Keep the rare kinds in the counts, or use additive_smoothing."
        )
    unseen_mass = float(N[0] / (r @ N))
    r_star = adjusted_counts(r, N)
    by_count = (1 - unseen_mass) * r_star / (r_star @ N)
    probabilities = by_count[np.searchsorted(r, given)]
    if unseen_kinds:
        probabilities[given == 0] = unseen_mass / unseen_kinds
    return GoodTuring(probabilities, unseen_mass)
