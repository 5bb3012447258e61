"""Kernel machines, density estimation and kernel regression against their library peers."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import neighbors
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from statsmodels.nonparametric.kernel_regression import KernelReg

from benchmarks.case import Case
from mlnotes import kernels
from mlnotes.core import Floats


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(n, 2)), rng.uniform(-2, 2, size=(200, 2))
    y = np.sin(2 * X[:, 0]) * X[:, 1] + rng.normal(scale=0.3, size=n)
    close = partial(np.testing.assert_allclose, atol=1e-5)
    for kernel in "gaussian", "epanechnikov":
        ours, peer = (
            partial(_run, Model(bandwidth=0.4, kernel=kernel), X, None, "score_samples", new)
            for Model in (kernels.KernelDensity, neighbors.KernelDensity)
        )
        yield Case(f"KernelDensity, {kernel}, 200 queries", ours, "scikit-learn", peer, close)
    yield Case(
        "NadarayaWatson, 200 queries",
        partial(_run, kernels.NadarayaWatson(bandwidth=0.3), X, y, "predict", new),
        "statsmodels",
        lambda: KernelReg(y, X, "cc", "lc", bw=[0.3, 0.3], rng=0).fit(new)[0],
        close,
    )

    wide, others = (np.hstack([A, rng.normal(size=(len(A), 198)) / 14]) for A in (X, new))
    ours, peer = (
        partial(_run, Model(bandwidth=0.4), wide, None, "score_samples", others[:20])
        for Model in (kernels.KernelDensity, neighbors.KernelDensity)
    )
    yield Case("KernelDensity, gaussian, d = 200, 20 queries", ours, "scikit-learn", peer, close)

    for table, queries in [(X, new), (wide, others)]:
        centroids = table[:50]
        features = FunctionTransformer(partial(rbf_kernel, Y=centroids, gamma=1))
        logistic = LogisticRegression(C=1 / (n * 1e-4), solver="newton-cholesky", tol=1e-10)
        for Machine, linear, target, method in [
            (kernels.KernelMachineRegressor, Ridge(n * 1e-4), y, "predict"),
            (kernels.KernelMachineClassifier, logistic, y > 0, "predict_proba"),
        ]:
            yield Case(
                f"{Machine.__name__}, 50 centroids, d = {table.shape[1]}",
                partial(_run, Machine(centroids, gamma=1), table, target, method, queries),
                "scikit-learn",
                partial(_run, make_pipeline(features, linear), table, target, method, queries),
                close,
            )


def _run(model: Any, X: Floats, y: Any, method: str, new: Floats) -> Floats:
    return getattr(model.fit(X, y), method)(new)
