"""Decision trees against scikit-learn's, both grown by information gain."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import tree

from benchmarks.case import Case
from mlnotes.classification import DecisionTreeClassifier
from mlnotes.core import Floats, Ints

D = 10


def peer_tree(**options: Any) -> Any:
    return tree.DecisionTreeClassifier(criterion="entropy", random_state=0, **options)


def fitting(name: str, X: Floats, y: Ints, **options: Any) -> Case:
    def check(ours: DecisionTreeClassifier, peer: Any) -> None:
        # The two break ties between splits differently, which can change a few small leaves.
        assert ours.score(X, y) >= peer.score(X, y) - 0.005
        assert abs(ours.get_n_leaves() - peer.get_n_leaves()) <= 0.05 * peer.get_n_leaves()

    return Case(
        name,
        lambda: DecisionTreeClassifier(**options).fit(X, y),
        "scikit-learn",
        lambda: peer_tree(**options).fit(X, y),
        check,
    )


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, D))
    noisy = (X[:, 0] + X[:, 1] ** 2 + 0.5 * rng.standard_normal(n) > 1).astype(np.intp)
    yield fitting("Decision tree, fully grown", X, noisy)
    yield fitting("Decision tree, five classes, depth 5", X, X[:, :5].argmax(axis=1), max_depth=5)
    yield fitting("Decision tree, cost-complexity pruning", X, noisy, ccp_alpha=0.02)
    wide = rng.standard_normal((n // 4, 200))
    yield fitting(
        "Decision tree, n/4 rows, d = 200, depth 3", wide, wide[:, :3].argmax(axis=1), max_depth=3
    )

    ours, peer = DecisionTreeClassifier().fit(X, noisy), peer_tree().fit(X, noisy)
    yield Case(
        "Decision tree, predict",
        lambda: ours.predict(X),
        "scikit-learn",
        lambda: peer.predict(X),
        np.testing.assert_array_equal,
    )
