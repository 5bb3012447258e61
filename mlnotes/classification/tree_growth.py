"""Growing a decision tree greedily, one split at a time."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from mlnotes.classification.information_gain import Examples, Split, best_split, n_log_n
from mlnotes.core import Floats, Ints
from mlnotes.core.blocks import blocks

__all__ = ["grow_tree"]


def grow_tree(
    X: Floats,
    labels: Ints,
    categorical: Sequence[int] = (),
    *,
    worthwhile: Callable[[Ints], bool] | None = None,
    max_depth: float = math.inf,
    max_leaves: float = math.inf,
    smallest: int = 1,
    negligible: float = 0,
) -> Iterator[tuple[int, Split]]:
    """Keep splitting the leaf whose best split saves the most bits. Yield its number and the split.

    Labels, and the `categorical` columns of X, are coded 0, 1, 2, ... The root is node 0 and
    children take the next free numbers. A split is made even if it gains nothing, unless
    `worthwhile` refuses its table of counts.

    X and `labels` must be arrays, of finite floats and of integers: `DecisionTreeClassifier` checks
    and converts them. `smallest` is the fewest cases that a leaf may hold. A leaf whose labels
    take no more than `negligible` bits is left alone.

    >>> X, labels = np.array([[1.0], [2.0], [4.0]]), np.array([0, 0, 1])
    >>> [(node, split.threshold) for node, split in grow_tree(X, labels)]
    [(0, 3.0)]
    """
    n = len(X)
    f, (root_order, has_ties) = n_log_n(np.arange(n + 1)), _sort(X)
    data = Examples(np.ascontiguousarray(X), labels, categorical, has_ties, f)
    node_of = np.zeros(n, dtype=np.intp)
    nodes = leaves = 1
    waiting: list[tuple[float, int, int, NDArray, Split]] = []

    def consider(node: int, depth: int, order: NDArray, counts: Ints) -> None:
        before = f.item(order.shape[1]) - sum(map(f.item, counts.tolist()))
        if before > negligible:
            split = best_split(data, order, counts, smallest, max_leaves - leaves + 1)
            if split and (worthwhile is None or worthwhile(split.table)):
                heapq.heappush(waiting, (split.bits - before, node, depth, order, split))

    if max_depth > 0:
        consider(0, 0, root_order, np.bincount(labels))
    while waiting and leaves < max_leaves:
        _, node, depth, order, split = heapq.heappop(waiting)
        if leaves + len(split.table) - 1 > max_leaves:  # it no longer fits: look for a narrower one
            consider(node, depth, order, split.table.sum(axis=0))
            continue
        yield node, split
        leaves += len(split.table) - 1
        # By the split's own feature, the cases are in the order of the children already.
        places, start = {}, 0
        for child, counts in enumerate(split.table.tolist()):
            stop = start + sum(counts)
            if max(counts) < stop - start and depth + 1 < max_depth:
                places[nodes + child] = slice(start, stop)
                node_of.put(order[split.feature, start:stop], nodes + child)
            start = stop
        if places:
            _regroup(order, node_of, places)
        for child, place in places.items():
            consider(child, depth + 1, order[:, place], split.table[child - nodes])
        nodes += len(split.table)


def _sort(X: Floats) -> tuple[NDArray, list[bool]]:
    """The only sort of X: the order of the cases by each feature, and whether any of them tie."""
    n, d = X.shape
    order, has_ties = np.empty((d, n), dtype=np.min_scalar_type(n)), []
    for some in blocks(d, n):
        columns = X.T[some].copy()
        order[some] = columns.argsort()
        columns.sort()
        has_ties += (columns[:, 1:] == columns[:, :-1]).any(axis=1).tolist()
    return order, has_ties


def _regroup(order: NDArray, node_of: Ints, places: dict[int, slice]) -> None:
    """Move each node's cases to its place in every row. Picking them out leaves them sorted."""
    for some in blocks(*order.shape):
        cases = order[some].flatten()
        nodes = node_of.take(cases)
        for node, place in places.items():
            order[some, place] = cases.compress(nodes == node).reshape(-1, place.stop - place.start)
