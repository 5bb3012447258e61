"""Ridge, lasso and elastic net against scikit-learn at its default tolerance."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from types import ModuleType
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from benchmarks.case import Case
from mlnotes import sparsity
from mlnotes.core import Floats

ALPHA = 0.05
Fit = tuple[Any, Floats, Any]  # alphas, a column of coefficients for each, the intercept


def cases(n: int) -> Iterator[Case]:
    tall = [(n, 10, 0), (n, 30, 0), (n, 30, 0.8), (n, 100, 0), (n, 100, 0.8)]
    for rows, d, correlation in [*tall, (50, n, 0)]:
        rng = np.random.default_rng(0)
        X = np.sqrt(1 - correlation) * rng.normal(size=(rows, d))
        X += np.sqrt(correlation) * rng.normal(size=(rows, 1))
        used = min(d, rows) // 3
        y = X[:, :used] @ rng.normal(size=used) + rng.normal(size=rows)
        design = f"d = {d}, correlation {correlation}" if d < rows else "50 rows, n columns"
        for name, run, l1_ratio in [
            ("lasso_path", _path, 1),
            ("enet_path", _path, 0.5),
            ("Lasso", _fit, 1),
            ("ElasticNet", _fit, 0.5),
            ("Ridge", _fit, 0),
        ]:
            short = run is _path and d > rows  # or the peer takes many seconds
            job = partial(_path, eps=0.05, alphas=20) if short else run
            yield Case(
                f"{name}, {design}" + ", 20 alphas down to 5%" * short,
                partial(job, sparsity, name, X, y),
                "scikit-learn",
                partial(_quietly, job, linear_model, name, X, y),
                partial(_check, X, y, l1_ratio),
            )


def _path(library: ModuleType, name: str, X: Floats, y: Floats, **grid: float) -> Fit:
    alphas, coefs, _ = getattr(library, name)(X, y, **grid)
    return alphas, coefs, 0


def _fit(library: ModuleType, name: str, X: Floats, y: Floats) -> Fit:
    model = getattr(library, name)(ALPHA * len(y) if name == "Ridge" else ALPHA).fit(X, y)
    return ALPHA, model.coef_[:, None], model.intercept_


def _quietly(run: Callable[..., Fit], *arguments: Any) -> Fit:
    """Coordinate descent reaches its cap on the correlated designs."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return run(*arguments)


def _check(X: Floats, y: Floats, l1_ratio: float, ours: Fit, peer: Fit) -> None:
    def objective(alphas: Floats, W: Floats, intercept: float) -> Floats:
        penalty = l1_ratio * np.abs(W) + (1 - l1_ratio) * W**2 / 2
        loss = np.mean((y[:, None] - X @ W - intercept) ** 2, axis=0) / 2
        return loss + alphas * penalty.sum(axis=0)

    np.testing.assert_allclose(ours[0], peer[0])
    assert np.all(objective(*ours) <= objective(*peer) * (1 + 1e-12))
