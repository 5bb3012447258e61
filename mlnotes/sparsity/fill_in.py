"""What the factorization of a graph's matrix will cost, before any of it is computed."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spilu

MOST_DENSE = 10_000  # the work may be that of a dense matrix with so many rows
MOST_ENTRIES = 150_000_000  # in one triangular factor: the pair takes about 4 GB
MOST_EDGES = 5_000_000  # with more, even the count is slow


def check_fill_in(D: sparse.csr_array) -> None:
    """Refuse a graph, given by its edge differences D, if I + DᵀD is too costly to factorize."""
    edges, n = D.shape
    if n > MOST_DENSE and (edges > MOST_EDGES or _too_costly(column_counts(D))):
        raise ValueError(
            f"This graph of {n:,} nodes and {edges:,} edges is past the limit of {MOST_EDGES:,} "
            f"edges, {MOST_ENTRIES:,} entries in its factor, or the work of {MOST_DENSE:,} nodes "
            "that are all joined. Use fewer nodes, or fewer edges between distant ones."
        )


def _too_costly(counts: Iterable[int]) -> bool:
    entries = work = 0
    for count in counts:
        entries, work = entries + count, work + count**2
        # These neighbours are now all joined, so a dense matrix of that size is still to come.
        if entries > MOST_ENTRIES or 3 * work + count**3 > MOST_DENSE**3:
            return True
    return False


def column_counts(D: sparse.csr_array) -> Iterator[int]:
    """The number of entries below the diagonal in each column of the factor."""
    links = sparse.csc_array(D.T @ D, dtype=bool)  # only where the entries are matters
    matrix = sparse.csc_array(links + links.shape[0] * sparse.eye_array(links.shape[0]))
    # A factorization that drops every entry is quick, and reveals the order of elimination.
    order = spilu(matrix, drop_tol=1, fill_factor=1).perm_c.argsort()
    upper = sparse.triu(matrix[order][:, order], 1, format="csr")
    later = [set(row.tolist()) for row in np.split(upper.indices, upper.indptr[1:-1])]
    for node, neighbours in enumerate(later):
        yield len(neighbours)
        # Eliminating a node joins all its later neighbours. The first of them inherits the rest.
        later[node] = set()
        if neighbours:
            neighbours.remove(heir := min(neighbours))
            fewer, later[heir] = sorted((neighbours, later[heir]), key=len)
            later[heir] |= fewer
