"""HITS: good hubs link to good authorities, and good authorities are linked from good hubs."""

import math
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_number
from mlnotes.linalg.link_matrix import Adjacency, check_adjacency, check_node_weights
from mlnotes.linalg.power_method import power_iteration

__all__ = ["HitsState", "HubMatrix", "hits", "reinforce"]

TIE = 0.999  # a second eigenvalue above this share of the first counts as a tie


class HubMatrix:
    """LLᵀ, never formed: it can be dense when L is sparse.

    >>> HubMatrix([[1, 1], [0, 1]]) @ np.array([1, 0])
    array([2., 1.])
    """

    def __init__(self, adjacency: Adjacency) -> None:
        self.L = check_adjacency(adjacency)
        if self.L.nnz == 0:
            raise ValueError("A graph with no links has no hubs or authorities.")
        self.L.data /= self.L.data.max()  # the units of the weights cancel
        self.L_T, self.shape = self.L.T, self.L.shape

    def __matmul__(self, hubs: Floats) -> Floats:
        authorities = self.L_T @ hubs
        return self.L @ authorities


class HitsState(NamedTuple):
    matrix: HubMatrix
    x: Floats  # (n,), the hub scores scaled to length 1
    eigenvalue: float
    residual: float

    # Worked out on request, which spares each step a third pass over the links.
    @property
    def hubs(self) -> Floats:
        return self.x / self.x.sum()

    @property
    def authorities(self) -> Floats:
        votes = self.matrix.L_T @ self.x
        return votes / votes.sum()


def reinforce(adjacency: Adjacency, start: ArrayLike | None = None) -> Iterator[HitsState]:
    """Power iteration on the hub scores, from equal ones by default.

    >>> next(reinforce([[0, 1], [0, 0]])).authorities
    array([0., 1.])
    """
    matrix = HubMatrix(adjacency)
    for state in power_iteration(matrix, _first_hubs(start, adjacency, matrix)):
        yield HitsState(matrix, *state)


def hits(
    adjacency: Adjacency, *, tol: float = 1e-10, max_iter: int = 30_000
) -> tuple[Floats, Floats]:
    """The hub scores and the authority scores, each summing to 1.

    Entry (i, j) of `adjacency`, dense or sparse, is the weight of the link from i to j. A
    self-link counts like any other. The error is about `tol` / (1 - λ₂/λ₁), where λ₁ and λ₂ are
    the top eigenvalues of LLᵀ. If they tie, the result is the limit from equal hub scores, with a
    warning. Running out of steps, as a near tie may, raises a LinAlgError.

    >>> hits([[0, 0, 1], [0, 0, 1], [0, 0, 0]])
    (array([0.5, 0.5, 0. ]), array([0., 0., 1.]))
    """
    tol = check_number(tol, "tol", above=0, below=1)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    for state in islice(reinforce(adjacency), 1, max_iter + 1):
        if state.residual <= tol * state.eigenvalue:
            if _is_tied(state):
                warnings.warn(
                    f"The top eigenvalue is repeated, or within {1 - TIE:.1%} of the next, so the "
                    "scores are not unique or are very sensitive to the links. These are the "
                    "ones reached from equal hub scores.",
                    stacklevel=2,
                )
            return state.hubs, state.authorities
    raise np.linalg.LinAlgError(
        f"HITS did not converge in {max_iter} steps, which is too few for the gap between the top "
        "two eigenvalues. Raise max_iter, or rank the graph's communities separately."
    )


def _is_tied(top: HitsState) -> bool:
    """Whether a random nudge to the scores outlives further steps.

    The nudge starts with a standard normal amount of each other eigenvector, and would keep that
    of a tied one. So the chance of missing a repeated eigenvalue is below one in a million.
    """
    nudge = np.random.default_rng(0).normal(size=len(top.x))
    while True:
        nudge -= nudge.dot(top.x) * top.x
        squared_length = nudge.dot(nudge)
        if math.sqrt(squared_length) < 1e-6:
            return False
        moved = top.matrix @ nudge / top.eigenvalue
        share = nudge.dot(moved) / squared_length  # a lower bound on λ₂/λ₁
        if share > TIE:
            return True
        # No eigenvalue is negative, so a shift hastens the decay of all but a tied one.
        shift = 0.4 * share
        nudge = (moved - shift * nudge) / (1 - shift)


def _first_hubs(start: ArrayLike | None, adjacency: Adjacency, matrix: HubMatrix) -> Floats:
    n = matrix.shape[0]
    if start is None:
        return np.ones(n)
    hubs = check_node_weights(start, "start", adjacency, n)
    if not (matrix.L_T @ hubs).any():
        raise ValueError("start must give a positive score to some node with links.")
    return hubs
