"""A decision tree as flat arrays, so that nothing that walks, copies or pickles it recurses."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from mlnotes.classification.information_gain import Split
from mlnotes.core import Floats, Ints

__all__ = ["Tree"]


class Tree(NamedTuple):
    """One entry for each node. The root is node 0, and a parent comes before its children."""

    parent: Ints  # -1 for the root
    answer: Ints  # the answer to the parent's question that leads here
    counts: Ints  # (nodes, K) training cases of each class
    feature: Ints  # what the node asks about, or -1 for a leaf
    threshold: Floats  # NaN unless the feature is numeric

    @classmethod
    def from_splits(cls, root_counts: Ints, splits: Iterable[tuple[int, Split]]) -> Self:
        """The tree made by some splits, each given with the number of the node that it divides."""
        steps = list(splits)
        parent = np.array([-1] + [node for node, split in steps for _ in range(len(split.table))])
        answer = np.concatenate([[0], *(split.answers for _, split in steps)])
        counts = np.concatenate([[root_counts], *(split.table for _, split in steps)])
        feature, threshold = np.full(len(parent), -1), np.full(len(parent), np.nan)
        for node, split in steps:
            feature[node], threshold[node] = split.feature, split.threshold
        return cls(parent, answer, counts, feature, threshold)

    def children(self) -> list[list[int]]:
        below: list[list[int]] = [[] for _ in self.parent]
        for node, parent in enumerate(self.parent[1:].tolist(), start=1):
            below[parent].append(node)
        return below

    def depths(self) -> Ints:
        depths = [0]
        for parent in self.parent[1:].tolist():
            depths.append(depths[parent] + 1)
        return np.array(depths)

    def collapse(self, to_leaf: NDArray[np.bool_]) -> Self:
        """A copy in which the marked nodes are leaves, and their descendants are gone."""
        stays, is_leaf = [True], to_leaf.tolist()
        for above in self.parent[1:].tolist():
            stays.append(stays[above] and not is_leaf[above])
        kept = np.array(stays)
        parent = np.where(self.parent < 0, -1, kept.cumsum()[self.parent] - 1)
        feature = np.where(to_leaf, -1, self.feature)
        threshold = np.where(to_leaf, np.nan, self.threshold)
        answer, counts = self.answer[kept], self.counts[kept]
        return type(self)(parent[kept], answer, counts, feature[kept], threshold[kept])

    def apply(self, X: Floats) -> Ints:
        """The node at which each row stops: a leaf, or a node that never met the row's category."""
        # Each node has a slot for every answer and one to spare. An unused slot leads back to it.
        nodes = np.arange(len(self.parent))
        spare = np.zeros_like(nodes)
        np.maximum.at(spare, self.parent[1:], self.answer[1:] + 1)
        first_slot = (spare + 1).cumsum() - (spare + 1)
        leads_to = nodes.repeat(spare + 1)
        leads_to[first_slot[self.parent[1:]] + self.answer[1:]] = nodes[1:]
        by_category = (self.feature >= 0) & np.isnan(self.threshold)
        has_categories, cells = by_category.any(), X.ravel()

        rows, at, stops = np.arange(len(X)), np.zeros(len(X), np.intp), np.zeros(len(X), np.intp)
        while len(rows):
            starts = rows * X.shape[1]
            for _ in range(4):  # levels to go down before setting aside the rows that have stopped
                x = cells[starts + self.feature[at]]
                answers = x > self.threshold[at]
                if has_categories:
                    codes = np.minimum(x, spare[at])
                    answers = np.where(by_category[at], codes, answers).astype(int)
                before, at = at, leads_to[first_slot[at] + answers]
            stops[rows] = at
            (moving,) = (at != before).nonzero()
            rows, at = rows[moving], at[moving]
        return stops
