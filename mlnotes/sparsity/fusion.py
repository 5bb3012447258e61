"""The fused lasso, which makes neighbours equal. Over the edges (i, j) of a graph, it minimizes

||y - w||² / 2 + l1 ||w||₁ + l2 Σ |w[j] - w[i]|.
"""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import EPSILON, Floats, Ints, check_count, check_floats, check_number
from mlnotes.sparsity.fill_in import check_fill_in
from mlnotes.sparsity.fused_chain import fuse_chain
from mlnotes.sparsity.lasso import soft_threshold

__all__ = ["fused_admm", "fused_lasso", "grid_edges"]

TOLERANCE = 1e-6  # on a graph, the RMS error allowed, over the lesser of l2 and the spread of y
MOST_PIXELS = 10**7


class FusedState(NamedTuple):
    w: Floats  # (n,), the levels
    u: Floats  # (edges,), the tension in each edge, between -l2 and l2


def fused_lasso(
    y: ArrayLike,
    *,
    l1: float = 0.0,
    l2: float,
    edges: ArrayLike | None = None,
    max_iter: int = 20_000,
) -> Floats:
    """The levels w. `edges` lists pairs of positions in y; by default they form a chain.

    A chain is solved exactly. Any other graph is solved by at most `max_iter` steps of ADMM, which
    factorizes a sparse matrix. Past 10,000 nodes there may be at most 5 million edges and 150
    million entries in the factor, and no more work than for 10,000 nodes that are all joined.
    That admits a grid of 1,200 by 1,200, but not a large tangle.

    >>> fused_lasso([0, 4], l2=1)
    array([1., 3.])
    >>> fused_lasso([0, 0, 9], l1=1, l2=1, edges=[(0, 1), (1, 2), (2, 0)]).round(6)
    array([0., 0., 6.])
    """
    y = check_floats(y, "y", ndim=1, above=-1e150, below=1e150)
    l1, l2 = check_number(l1, "l1", at_least=0), check_number(l2, "l2", at_least=0)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    D = None if edges is None else edge_differences(edges, len(y))
    origin, unit = float(np.median(y)), float(np.ptp(y))
    if l2 == 0 or unit == 0:
        return soft_threshold(y, l1)
    y, l2 = (y - origin) / unit, min(l2 / unit, len(y))  # more could fuse nothing further
    w = fuse_chain(y, l2) if D is None else _fuse_graph(y, D, l2, max_iter)
    return soft_threshold(origin + unit * w, l1)


def fused_admm(y: Floats, D: sparse.csr_array, l2: float, rho: float) -> Iterator[FusedState]:
    """ADMM for l1 = 0, with z standing in for the jumps D w. Any rho > 0 converges.

    The limits on the graph are those of `fused_lasso`.

    >>> from scipy import sparse
    >>> from mlnotes.core import take
    >>> D = sparse.csr_array([[-1.0, 1.0]])
    >>> take(fused_admm(np.array([0.0, 4.0]), D, l2=1, rho=1), 50)[-1].w.round(6)
    array([1., 3.])
    """
    check_fill_in(D)
    Dt = D.T.tocsr()
    solve = splu(sparse.csc_array(sparse.eye_array(len(y)) + rho * Dt @ D)).solve
    w, z, u = y, D @ y, np.zeros(D.shape[0])
    while True:
        yield FusedState(w, u)
        w = solve(y + Dt @ (rho * z - u))
        wanted = u + rho * (D @ w)
        u = np.clip(wanted, -l2, l2)
        z = (wanted - u) / rho  # the soft threshold of D w + u / rho


def _fuse_graph(y: Floats, D: sparse.csr_array, l2: float, max_iter: int) -> Floats:
    if not (roughness := np.abs(D @ y).sum()):
        return y
    # Wide plateaus settle sooner with a stiffer spring.
    rho = min(1 + 10 * l2 * D.shape[0] / roughness, len(y))
    for _, u in islice(fused_admm(y, D, l2, rho), 0, max_iter + 1, min(25, max_iter)):
        # Edges below full tension hold a plateau together, so give each plateau one level.
        held = D[np.abs(u) < l2]
        _, plateau = connected_components(held.T @ held, directed=False)
        balanced = y - D.T @ u
        w = (np.bincount(plateau, balanced) / np.bincount(plateau))[plateau]
        # The duality gap is at least half the squared distance from w to the minimum.
        jumps = D @ w
        gap = np.sum((w - balanced) ** 2) / 2 + np.sum(l2 * np.abs(jumps) - u * jumps)
        rounding = 10 * EPSILON * l2 * np.abs(w).sum()
        if gap <= len(y) * (TOLERANCE * min(l2, y.std())) ** 2 / 2 + rounding:
            return w
    warnings.warn(
        f"ADMM has not converged after max_iter = {max_iter} steps. Raise max_iter.",
        ConvergenceWarning,
        stacklevel=3,
    )
    return w


def edge_differences(edges: ArrayLike, n: int) -> sparse.csr_array:
    """The matrix D whose row for the edge (i, j) gives w[j] - w[i], among n nodes.

    >>> edge_differences([(0, 2)], 3).toarray()
    array([[-1.,  0.,  1.]])
    """
    n = check_count(n, "n", at_least=1)
    if not np.size(edges):
        return sparse.csr_array((0, n))
    ends = check_floats(edges, "edges", ndim=2, at_least=0, below=n)
    if ends.shape[1] != 2 or (ends % 1).any():
        raise ValueError("edges must list pairs of whole numbers, the positions of neighbours.")
    identity = sparse.eye_array(n, format="csr")
    i, j = ends.astype(np.intp).T
    return identity[j] - identity[i]


def grid_edges(height: int, width: int) -> Ints:
    """The pairs of pixels that share a side, numbered row by row as `ravel` does.

    The grid may have at most 10 million pixels.

    >>> grid_edges(2, 2).tolist()
    [[0, 1], [2, 3], [0, 2], [1, 3]]
    """
    shape = check_count(height, "height", at_least=1), check_count(width, "width", at_least=1)
    if shape[0] * shape[1] > MOST_PIXELS:
        raise ValueError(f"A grid may have at most {MOST_PIXELS:,} pixels.")
    pixels = np.arange(shape[0] * shape[1]).reshape(shape)
    sides = [(pixels[:, :-1], pixels[:, 1:]), (pixels[:-1], pixels[1:])]
    return np.vstack([np.column_stack([i.ravel(), j.ravel()]) for i, j in sides])
