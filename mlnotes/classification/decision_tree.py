"""The decision tree as a scikit-learn estimator."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils import Bunch
from sklearn.utils.validation import check_is_fitted

from mlnotes.classification.category_codes import encode, find_categories
from mlnotes.classification.information_gain import split_gain
from mlnotes.classification.preparation import count_classes, labelled
from mlnotes.classification.pruning import (
    prune_chi_square,
    prune_cost_complexity,
    prune_mdl,
    weakest_links,
)
from mlnotes.classification.tree import Tree
from mlnotes.classification.tree_growth import grow_tree
from mlnotes.core import Floats, Ints, check_count, check_number
from mlnotes.core.estimator_input import validate_data

__all__ = ["DecisionTreeClassifier"]


class DecisionTreeClassifier(ClassifierMixin, BaseEstimator):
    """A tree grown by information gain, and then pruned if you ask.

    Parameters mean what they do in scikit-learn with `criterion="entropy"`, with these differences.

    - Columns of text, pandas categories and those in `categorical_features` (names or positions)
      split into one child for each category. A row whose category a node never met stops there.
    - `pruning` may be "chi-square", at the level `significance`, or "mdl". It precedes `ccp_alpha`.
    - Tied splits go to the first feature, not a random one. Features keep double precision.
    - Missing values are refused, as are more than 1,000 classes. `tree_` is a `Tree`.

    >>> X = [["dry", 12], ["dry", 25], ["wet", 14], ["wet", 22], ["wet", 27]]
    >>> print(DecisionTreeClassifier().fit(X, ["in", "out", "in", "in", "in"]).rules())
    x0 = dry
        x1 ≤ 18.5: in (1 of 1)
        x1 > 18.5: out (1 of 1)
    x0 = wet: in (3 of 3)
    """

    def __init__(
        self,
        *,
        max_depth: int | None = None,
        max_leaf_nodes: int | None = None,
        min_samples_leaf: int = 1,
        min_impurity_decrease: float = 0.0,
        pruning: str | None = None,
        significance: float = 0.05,
        ccp_alpha: float = 0.0,
        categorical_features: Sequence[int | str] | None = None,
    ) -> None:
        self.max_depth = max_depth
        self.max_leaf_nodes = max_leaf_nodes
        self.min_samples_leaf = min_samples_leaf
        self.min_impurity_decrease = min_impurity_decrease
        self.pruning = pruning
        self.significance = significance
        self.ccp_alpha = ccp_alpha
        self.categorical_features = categorical_features

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if self.pruning not in (None, "chi-square", "mdl"):
            raise ValueError(f'pruning must be None, "chi-square" or "mdl", not {self.pruning!r}.')
        alpha = check_number(self.ccp_alpha, "ccp_alpha", at_least=0)
        least = check_number(self.min_impurity_decrease, "min_impurity_decrease", at_least=0)
        categories = find_categories(X, self.categorical_features)
        X, self.classes_, labels = labelled(self, encode(X, categories), y)
        count_classes(self.classes_)

        # Splitting a node adds at least one leaf, and saves at most its share of the mean entropy.
        # If that is within the price, pruning would undo it, unless another rule sees it first.
        price = alpha if self.pruning is None and self.max_leaf_nodes is None else 0

        def gains_enough(table: Ints) -> bool:
            return bool(table.sum() / len(labels) * split_gain(table) >= least * (1 - 1e-12))

        splits = grow_tree(
            X,
            labels,
            list(categories),
            worthwhile=gains_enough if least else None,
            max_depth=_limit(self.max_depth, "max_depth"),
            max_leaves=_limit(self.max_leaf_nodes, "max_leaf_nodes"),
            smallest=check_count(self.min_samples_leaf, "min_samples_leaf", at_least=1),
            negligible=price * len(labels),
        )
        tree = Tree.from_splits(np.bincount(labels), splits)
        if self.pruning == "chi-square":
            tree = prune_chi_square(tree, self.significance)
        elif self.pruning == "mdl":
            tree = prune_mdl(tree, X.shape[1])
        self.tree_ = prune_cost_complexity(tree, alpha) if alpha else tree
        self.categories_ = categories
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The shares of the classes among the training cases at the node where each row stops."""
        stops = self.apply(X)
        counts = self.tree_.counts[stops]
        return counts / counts.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> NDArray:
        stops = self.apply(X)
        return self.classes_[self.tree_.counts.argmax(axis=1)[stops]]

    def apply(self, X: ArrayLike) -> Ints:
        check_is_fitted(self, "tree_")
        if self.categories_ and hasattr(X, "columns"):  # check the names before coding by place
            validate_data(self, X, reset=False, skip_check_array=True)
        coded = validate_data(self, encode(X, self.categories_), reset=False, dtype=np.float64)
        return self.tree_.apply(coded)

    def get_depth(self) -> int:
        check_is_fitted(self, "tree_")
        return int(self.tree_.depths().max())

    def get_n_leaves(self) -> int:
        check_is_fitted(self, "tree_")
        return int(np.count_nonzero(self.tree_.feature < 0))

    def cost_complexity_pruning_path(self, X: ArrayLike, y: ArrayLike) -> Bunch:
        """The `ccp_alphas` at which the best tree changes, and the `impurities` of those trees."""
        alphas, impurities = weakest_links(clone(self).set_params(ccp_alpha=0).fit(X, y).tree_)
        return Bunch(ccp_alphas=alphas, impurities=impurities)

    def rules(self) -> str:
        """The tree as indented text, with each leaf's class and how many of its cases have it."""
        check_is_fitted(self, "tree_")
        children, depths = self.tree_.children(), self.tree_.depths()
        lines, waiting = [], children[0][::-1] or [0]
        while waiting:
            node = waiting.pop()
            waiting += children[node][::-1]
            counts = self.tree_.counts[node]
            verdict = f": {self.classes_[counts.argmax()]} ({counts.max()} of {counts.sum()})"
            line = "    " * (depths[node] - 1) + self._condition(node)
            lines.append(line if children[node] else line + verdict)
        return "\n".join(lines)

    def _condition(self, node: int) -> str:
        if node == 0:
            return "always"
        parent, answer = self.tree_.parent[node], self.tree_.answer[node]
        j = self.tree_.feature[parent]
        name = self.feature_names_in_[j] if hasattr(self, "feature_names_in_") else f"x{j}"
        if j in self.categories_:
            return f"{name} = {self.categories_[j][answer]}"
        return f"{name} {'>' if answer else '≤'} {self.tree_.threshold[parent]:.15g}"


def _limit(value: int | None, name: str) -> float:
    return math.inf if value is None else check_count(value, name, at_least=1)
