"""PageRank: the share of time that a random surfer spends at each node."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dasum as absolute_sum

from mlnotes.core import Floats, check_count, check_number
from mlnotes.linalg.link_matrix import Adjacency, check_node_weights, follow_probabilities

__all__ = ["SurferState", "pagerank", "surf"]


class SurferState(NamedTuple):
    rank: Floats  # (n,), the chance of being at each node
    error_bound: float  # on the sum of the absolute errors in `rank`, rounding apart


def surf(
    adjacency: Adjacency, alpha: float = 0.85, personalization: ArrayLike | None = None
) -> Iterator[SurferState]:
    """Follow a link with probability alpha, or else jump.

    >>> states = surf([[0, 1], [0, 0]], alpha=0.5)
    >>> next(states).rank, next(states).rank
    (array([0.5, 0.5]), array([0.375, 0.625]))
    """
    alpha = check_number(alpha, "alpha", at_least=0, at_most=1)
    inflow = follow_probabilities(adjacency).T
    v = _jump_probabilities(personalization, adjacency, inflow.shape[0])
    rank, bound = v, 2.0
    while True:
        yield SurferState(rank, bound)
        followed = alpha * (inflow @ rank)
        jumped = max(1 - followed.sum(), 0)  # by choice, or from a dead end
        previous, rank = rank, followed + jumped * v
        if alpha < 1:
            change = absolute_sum(rank - previous)
            bound = alpha * min(bound, change / (1 - alpha))


def pagerank(
    adjacency: Adjacency,
    alpha: float = 0.85,
    *,
    personalization: ArrayLike | None = None,
    tol: float = 1e-10,
    max_iter: int = 30_000,
) -> Floats:
    """Scores that sum to 1, and whose absolute errors sum to at most `tol`.

    Entry (i, j) of `adjacency`, dense or sparse, is the weight of the link from i to j. A
    self-link counts like any other. Jumps, including those from a node without links, land
    uniformly or in proportion to `personalization`. The default `max_iter` is enough for any graph
    if alpha is at most 0.999. Running out of steps raises a LinAlgError.

    >>> pagerank([[0, 1, 1], [0, 0, 1], [1, 0, 0]]).round(4)
    array([0.3878, 0.2148, 0.3974])
    """
    if check_number(alpha, "alpha") == 1:
        raise ValueError(
            "alpha must be below 1. Without jumps the ranks need not be unique, and the "
            "iteration need not settle."
        )
    tol = check_number(tol, "tol", above=0, below=1)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    for state in islice(surf(adjacency, alpha, personalization), max_iter + 1):
        if state.error_bound <= tol:
            return state.rank
    enough = np.ceil(np.log(tol / 2) / np.log(alpha))
    raise np.linalg.LinAlgError(
        f"PageRank did not converge in {max_iter} steps: the error may still be "
        f"{state.error_bound:.2g}. Lower alpha, or raise max_iter ({enough:.0f} is enough)."
    )


def _jump_probabilities(personalization: ArrayLike | None, adjacency: Adjacency, n: int) -> Floats:
    if personalization is None:
        return np.full(n, 1 / n)
    v = check_node_weights(personalization, "personalization", adjacency, n)
    v = v / v.max()
    return v / v.sum()
