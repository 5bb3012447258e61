"""Entropy, cross-entropy and KL divergence of discrete distributions, in bits."""

import math

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_distribution
from mlnotes.probability.outcome_order import check_same_labels

__all__ = ["cross_entropy", "entropy", "kl_divergence"]


def entropy(p: ArrayLike) -> float:
    """H(p), the mean surprisal. A table of joint probabilities gives the joint entropy.

    >>> entropy([0.5, 0.25, 0.25, 0])
    1.5
    """
    return mean_surprisal(check_distribution(p, "p"))


def mean_surprisal(p: Floats) -> float:
    """The sum of p log₂(1 / p), for probabilities that need no checking."""
    p = p[p > 0]  # p log p tends to 0 with p
    return abs(float(p.dot(np.log2(p))))  # a minus sign would turn 0 into -0.0


def kl_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """KL(p || q), the extra bits spent on outcomes from p by a code made for q.

    >>> kl_divergence([1, 0], [0.5, 0.5]), kl_divergence([0.5, 0.5], [1, 0])
    (1.0, inf)
    """
    p, q = _check_same_outcomes(p, q)
    possible = p > 0
    p, q = p[possible], q[possible]
    if np.count_nonzero(q == 0):
        return math.inf
    divergence = float(p.dot(np.log2(p) - np.log2(q)))
    return max(0.0, divergence)  # rounding can leave it just below zero


def cross_entropy(p: ArrayLike, q: ArrayLike) -> float:
    """H(p, q), all the bits spent on outcomes from p by a code made for q.

    >>> cross_entropy([0.5, 0.5, 0], [0.5, 0.25, 0.25])
    1.5
    """
    return entropy(p) + kl_divergence(p, q)


def _check_same_outcomes(p: ArrayLike, q: ArrayLike) -> tuple[Floats, Floats]:
    first, second = check_distribution(p, "p"), check_distribution(q, "q")
    if first.shape != second.shape:
        raise ValueError(f"p and q must have one shape, not {first.shape} and {second.shape}.")
    check_same_labels(p, q, "p and q")
    return first, second
