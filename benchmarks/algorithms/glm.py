"""Poisson and logistic regression against scikit-learn's default solver and its Newton solver."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.metrics import log_loss, mean_poisson_deviance

from benchmarks.case import Case
from mlnotes.classification import LogisticRegression
from mlnotes.core import Floats
from mlnotes.regression import PoissonRegressor

ALPHA = 0.01


def cases(n: int) -> Iterator[Case]:
    yield from _fits(n, 10, "", (2, 4))
    yield from _fits(n // 4, 200, ", n/4 rows, d = 200", (2,))


def _fits(n: int, d: int, shape: str, classes: tuple[int, ...]) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, d)) + rng.normal(size=(n, 1))
    scores = X @ rng.normal(scale=0.3 * np.sqrt(10 / d), size=(d, 4))
    noisy = scores + rng.gumbel(size=(n, 4))
    problems: list[tuple[str, Any, Any, Any]] = [
        (
            "PoissonRegressor",
            PoissonRegressor(ALPHA),
            partial(linear_model.PoissonRegressor, alpha=ALPHA),
            rng.poisson(np.exp(scores[:, 0] / 2)),
        )
    ]
    for K in classes:
        name, labels = f"LogisticRegression, {K} classes", noisy[:, :K].argmax(axis=1)
        problems.append((name, LogisticRegression(), linear_model.LogisticRegression, labels))
    for name, ours, make_peer, y in problems:
        for solver in ("lbfgs", "newton-cholesky"):
            peer = make_peer(solver=solver, tol=1e-8, max_iter=10_000)
            yield Case(
                f"{name}{shape}, against {solver}",
                partial(ours.fit, X, y),
                "scikit-learn",
                partial(peer.fit, X, y),
                partial(_check, X, y),
            )


def _check(X: Floats, y: Floats, ours: Any, peer: Any) -> None:
    def objective(model: Any) -> float:
        squares = np.sum(model.coef_**2)
        if hasattr(model, "classes_"):
            return log_loss(y, model.predict_proba(X), normalize=False) + squares / 2
        return (mean_poisson_deviance(y, model.predict(X)) + ALPHA * squares) / 2

    assert objective(ours) <= objective(peer) * (1 + 1e-12)
