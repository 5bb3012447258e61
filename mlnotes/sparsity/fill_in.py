"""How many entries the factorization of a graph's matrix will have, before any is computed."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spilu

MOST_ENTRIES = 50_000_000  # in one triangular factor: the pair takes about 1.2 GB
MOST_EDGES = 2_000_000  # with more, even the count is slow


def check_fill_in(D: sparse.csr_array) -> None:
    """Refuse a graph, given by its edge differences D, if I + DᵀD is too costly to factorize."""
    edges, n = D.shape
    if n * (n - 1) // 2 > MOST_ENTRIES and (edges > MOST_EDGES or fill_in(D) > MOST_ENTRIES):
        raise ValueError(
            f"This graph of {n:,} nodes and {edges:,} edges is past the limit of {MOST_EDGES:,} "
            f"edges and {MOST_ENTRIES:,} entries in its factor. Use fewer nodes, or fewer edges "
            "between distant ones."
        )


def fill_in(D: sparse.csr_array) -> int:
    """The number of entries below the diagonal of the factor. Counting stops past the limit."""
    matrix = sparse.csc_array(sparse.eye_array(D.shape[1]) + D.T @ D)
    # A factorization that drops every entry is quick, and reveals the order of elimination.
    order = spilu(matrix, drop_tol=1, fill_factor=1).perm_c.argsort()
    upper = sparse.triu(matrix[order][:, order], 1, format="csr")
    later = [set(row.tolist()) for row in np.split(upper.indices, upper.indptr[1:-1])]
    total = 0
    for node, neighbours in enumerate(later):
        # Eliminating a node joins all its later neighbours. The first of them inherits the rest.
        count, later[node] = len(neighbours), set()
        total += count
        if (at_least := total + count * (count - 1) // 2) > MOST_ENTRIES:
            return at_least
        if count:
            neighbours.remove(heir := min(neighbours))
            fewer, later[heir] = sorted((neighbours, later[heir]), key=len)
            later[heir] |= fewer
    return total
