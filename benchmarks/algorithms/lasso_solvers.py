"""LARS and coordinate descent against scikit-learn's, checked against the exact lasso."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import linear_model
from sklearn.preprocessing import scale

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.sparsity import CoordinateLasso, GroupLasso, Lasso, lars_path

ALPHA = 0.05


def cases(n: int) -> Iterator[Case]:
    for d, correlation in [(10, 0), (30, 0.5), (100, 0)]:
        rng = np.random.default_rng(0)
        X = np.sqrt(1 - correlation) * rng.normal(size=(n, d))
        X += np.sqrt(correlation) * rng.normal(size=(n, 1))
        y = X[:, : d // 3] @ rng.normal(size=d // 3) + rng.normal(size=n)
        design = f"d = {d}, correlation {correlation}"
        yield Case(
            f"lars_path, {design}",
            partial(lars_path, X, y, method="lasso"),
            "scikit-learn",
            partial(linear_model.lars_path, X, y, Gram="auto", method="lasso"),
            _same_path,
        )
        for selection in ["cyclic", "random"]:
            options: dict[str, Any] = {"tol": 1e-8, "selection": selection, "random_state": 0}
            yield Case(
                f"CoordinateLasso, {selection}, {design}",
                partial(CoordinateLasso(ALPHA, **options).fit, X, y),
                "scikit-learn",
                partial(linear_model.Lasso(ALPHA, **options).fit, X, y),
                partial(_both_exact, Lasso(ALPHA).fit(X, y).coef_),
            )
    yield from _wide_cases(n)


def _wide_cases(d: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = scale(rng.normal(size=(50, d)))
    y = X[:, :5] @ rng.normal(size=5) + rng.normal(size=50)
    y -= y.mean()
    alpha = np.abs(X.T @ y).max() / 50 / 2
    yield Case(
        "lars_path, 50 rows, n columns, down to a fifth",
        partial(lars_path, X, y, method="lasso", alpha_min=0.4 * alpha),
        "scikit-learn",
        partial(linear_model.lars_path, X, y, method="lasso", alpha_min=0.4 * alpha),
        _same_path,
    )
    for Model, note in [(CoordinateLasso, "cyclic"), (GroupLasso, "groups of one")]:
        yield Case(
            f"{Model.__name__}, {note}, 50 rows, n columns",
            partial(Model(alpha, tol=1e-8).fit, X, y),
            "scikit-learn",
            partial(linear_model.Lasso(alpha, tol=1e-8).fit, X, y),
            partial(_both_exact, Lasso(alpha).fit(X, y).coef_),
        )


def _same_path(ours: Any, peer: Any) -> None:
    np.testing.assert_allclose(ours[0], peer[0], atol=1e-8)
    np.testing.assert_allclose(ours[2], peer[2], atol=1e-8)


def _both_exact(exact: Floats, ours: Any, peer: Any) -> None:
    np.testing.assert_allclose([ours.coef_, peer.coef_], [exact, exact], atol=1e-5)
