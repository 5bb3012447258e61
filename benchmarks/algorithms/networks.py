"""The perceptron and the multi-layer network against scikit-learn's."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import linear_model, neural_network
from sklearn.exceptions import ConvergenceWarning

from benchmarks.case import Case
from mlnotes.classification import MLPClassifier, Perceptron
from mlnotes.core import Floats, Ints

D = 10


def fit(model: Any, X: Floats, y: Ints) -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of passes is fixed
        return model.fit(X, y)


def perceptron(name: str, X: Floats, y: Ints) -> Case:
    ours = Perceptron(standardize=False, shuffle=False, max_iter=20)
    passes = fit(ours, X, y).n_iter_
    peer = linear_model.Perceptron(shuffle=False, tol=None, max_iter=passes)

    def check(ours: Perceptron, peer: linear_model.Perceptron) -> None:
        assert ours.score(X, y) >= peer.score(X, y)

    return Case(name, lambda: fit(ours, X, y), "scikit-learn", lambda: fit(peer, X, y), check)


def network(name: str, X: Floats, y: Ints, epochs: int) -> Case:
    options: dict[str, Any] = dict(learning_rate_init=0.01, max_iter=epochs, tol=0, random_state=0)

    def check(ours: MLPClassifier, peer: neural_network.MLPClassifier) -> None:
        assert ours.n_iter_ == peer.n_iter_ == epochs
        assert ours.score(X, y) > peer.score(X, y) - 0.01

    return Case(
        name,
        lambda: fit(MLPClassifier(50, **options), X, y),
        "scikit-learn",
        lambda: fit(neural_network.MLPClassifier(50, **options), X, y),
        check,
    )


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n, D))
    side, third = (X[:, 0] > 0).astype(np.intp), X[:, :3].argmax(axis=1)
    yield perceptron("Perceptron, separable", X + 0.2 * np.outer(2 * side - 1, np.eye(D)[0]), side)
    yield perceptron("Perceptron, three classes", X + 0.4 * np.eye(D)[third], third)
    yield perceptron("Perceptron, 5% of labels wrong", X, side ^ (rng.random(n) < 0.05))

    epochs = 60 if n < 2000 else 5
    quadrant = side + 2 * (X[:, 1] * X[:, 2] > 0)
    yield network("MLPClassifier, two classes", X, quadrant // 2, epochs)
    yield network("MLPClassifier, four classes", X, quadrant, epochs)

    wide = rng.standard_normal((n // 4, 200))
    labels = (wide[:, :20].sum(axis=1) > 0).astype(np.intp)
    yield perceptron("Perceptron, n/4 rows, d = 200", wide + 0.1 * labels[:, None], labels)
    yield network("MLPClassifier, n/4 rows, d = 200", wide, labels, epochs)
