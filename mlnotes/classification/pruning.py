"""Three ways to cut a grown tree back: a test, a description length and a price for each leaf."""

import heapq
import math

import numpy as np
from scipy.special import gammaln

from mlnotes.classification.information_gain import label_bits
from mlnotes.classification.tree import Tree
from mlnotes.core import Floats, Ints, check_count, check_number
from mlnotes.stats import chi2_contingency

__all__ = ["cheapest_subtree", "prune_chi_square", "prune_cost_complexity", "prune_mdl"]

TIE = 1e-10  # costs that differ by less than this share are equal, and the smaller tree wins


def prune_chi_square(tree: Tree, significance: float = 0.05) -> Tree:
    """From the bottom up, undo each split into leaves that Pearson's test finds insignificant.

    >>> from mlnotes.classification import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0], [1]], [0, 1]).tree_
    >>> [len(prune_chi_square(tree, level).parent) for level in (0.05, 0.2)]  # nodes
    [1, 3]
    """
    check_number(significance, "significance", above=0, below=1)
    leaf = tree.feature < 0
    for node, children in reversed(list(enumerate(tree.children()))):
        if children and leaf[children].all():
            leaf[node] = _p_value(tree.counts[children]) > significance
    return tree.collapse(leaf)


def _p_value(table: Ints) -> float:
    observed = table[:, table.any(axis=0)]  # a class that never reached the node has no column
    return chi2_contingency(observed, correction=False).pvalue


def cheapest_subtree(tree: Tree, leaf_cost: Floats, split_cost: Floats) -> Tree:
    """The smallest pruned tree that minimizes the total cost of its leaves and splits.

    >>> from mlnotes.classification import DecisionTreeClassifier
    >>> stump = DecisionTreeClassifier().fit([[0], [1]], [0, 1]).tree_
    >>> cheapest_subtree(stump, np.ones(3), np.zeros(3)).counts
    array([[1, 1]])
    """
    # Lists, which are quicker than arrays to read one entry at a time.
    leaf, parent = (tree.feature < 0).tolist(), tree.parent.tolist()
    if_leaf, if_split = list(map(float, leaf_cost)), list(map(float, split_cost))
    for node in reversed(range(len(leaf))):  # children before their parents
        leaf[node] |= if_leaf[node] <= if_split[node] * (1 + TIE)
        if node > 0:
            if_split[parent[node]] += if_leaf[node] if leaf[node] else if_split[node]
    return tree.collapse(np.array(leaf))


def prune_mdl(tree: Tree, d: int) -> Tree:
    """The pruned tree that sends itself and the labels in the fewest bits, given d features.

    >>> from mlnotes.classification import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0], [1], [2]], [0, 1, 0]).tree_
    >>> len(tree.parent), len(prune_mdl(tree, d=1).parent)  # nodes
    (5, 1)
    """
    n, K = tree.counts.sum(axis=1), tree.counts.shape[1]
    # The tallies, C(n + K - 1, K - 1), times the orders of the labels, n! / (n₁! ⋯ n_K!).
    log_messages = gammaln(n + K) - gammaln(K) - gammaln(tree.counts + 1).sum(axis=1)
    questions = check_count(d, "d", at_least=1) * np.where(np.isnan(tree.threshold), 1, n - 1)
    return cheapest_subtree(tree, 1 + log_messages / math.log(2), 1 + np.log2(questions))


def prune_cost_complexity(tree: Tree, alpha: float) -> Tree:
    """The pruned tree that minimizes the mean entropy of its leaves plus `alpha` for each.

    >>> from mlnotes.classification import DecisionTreeClassifier
    >>> tree = DecisionTreeClassifier().fit([[0], [1]], [0, 1]).tree_  # its split gains one bit
    >>> [len(prune_cost_complexity(tree, alpha).parent) for alpha in (0.9, 1.1)]  # nodes
    [3, 1]
    """
    price = check_number(alpha, "alpha", at_least=0)
    return cheapest_subtree(tree, _risks(tree) + price, np.zeros(len(tree.parent)))


def weakest_links(tree: Tree) -> tuple[Floats, Floats]:
    """Zero and each price at which a branch falls, with the mean entropy of the leaves after it."""
    risks = _risks(tree)
    # For each node, a heap of the branches below it as (-price, risk saved, leaves added).
    links: list[list[tuple[float, float, int]]] = [[] for _ in risks]
    for node, children in reversed(list(enumerate(tree.children()))):
        if children:
            *others, heap = sorted((links[child] for child in children), key=len)
            for link in (link for other in others for link in other):
                heapq.heappush(heap, link)
            saved, added = max(0.0, risks[node] - risks[children].sum()), len(children) - 1
            while heap and -heap[0][0] >= saved / added:  # a stronger branch falls with this one
                _, more_saved, more_added = heapq.heappop(heap)
                saved, added = saved + more_saved, added + more_added
            heapq.heappush(heap, (-saved / added, saved, added))
            links[node] = heap
    prices, savings, _ = np.array([(0, 0, 0), *sorted(links[0], reverse=True)]).T
    return np.abs(prices), risks[tree.feature < 0].sum() + savings.cumsum()


def _risks(tree: Tree) -> Floats:
    return label_bits(tree.counts) / tree.counts[0].sum()
