"""Growing a decision tree greedily, one split at a time."""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from mlnotes.classification.information_gain import Split, best_split, n_log_n
from mlnotes.core import Floats, Ints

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
) -> Iterator[tuple[int, Split]]:
    """Keep splitting the leaf whose best split saves the most bits. Yield its number and the split.

    Labels, and the `categorical` columns of X, are coded 0, 1, 2, ... The root is node 0 and
    children take the next free numbers. A split is made even if it gains nothing, unless
    `worthwhile` refuses its table of counts.

    X and `labels` must be arrays, of finite floats and of integers: `DecisionTreeClassifier` checks
    and converts them. `smallest` is the fewest cases that a leaf may hold.

    >>> X, labels = np.array([[1.0], [2.0], [4.0]]), np.array([0, 0, 1])
    >>> [(node, split.threshold) for node, split in grow_tree(X, labels)]
    [(0, 3.0)]
    """
    n, d = X.shape
    columns, offsets = np.ascontiguousarray(X.T), n * np.arange(d)[:, None]
    f = n_log_n(np.arange(n + 1))
    answer_of = np.empty(n, dtype=np.intp)
    nodes = leaves = 1
    waiting: list[tuple[float, int, int, Ints, Split]] = []

    def consider(node: int, depth: int, order: Ints, counts: Ints) -> None:
        values, room = columns.take(order + offsets), max_leaves - leaves + 1
        split = best_split(values, labels.take(order), counts, f, categorical, smallest, room)
        if split and (worthwhile is None or worthwhile(split.table)):
            before = f.item(order.shape[1]) - sum(f.take(counts).tolist())
            heapq.heappush(waiting, (split.bits - before, node, depth, order, split))

    if np.ptp(labels) > 0 and max_depth > 0:
        consider(0, 0, columns.argsort(axis=1), np.bincount(labels))  # the only sort of X
    while waiting and leaves < max_leaves:
        _, node, depth, order, split = heapq.heappop(waiting)
        if leaves + len(split.table) - 1 > max_leaves:  # it no longer fits: look for a narrower one
            consider(node, depth, order, split.table.sum(axis=0))
            continue
        yield node, split
        leaves += len(split.table) - 1
        x = columns[split.feature].take(order[0])
        answer_of[order[0]] = x if math.isnan(split.threshold) else x > split.threshold
        answers = answer_of.take(order).ravel()
        for answer, counts in zip(split.answers.tolist(), split.table, strict=True):
            if np.count_nonzero(counts) > 1 and depth + 1 < max_depth:
                # Picking cases out of a sorted row leaves them sorted.
                consider(nodes, depth + 1, order.compress(answers == answer).reshape(d, -1), counts)
            nodes += 1
