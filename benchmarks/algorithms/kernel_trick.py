"""Kernel matrices, kernel PCA and kernel neighbours against scikit-learn."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import decomposition
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import pairwise
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.case import Case
from mlnotes import kernels
from mlnotes.core import Floats

WIDE = 200


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    close = partial(np.testing.assert_allclose, atol=1e-7)
    pairs: list[tuple[Callable[..., Floats], Callable[..., Floats]]] = [
        (kernels.linear_kernel, pairwise.linear_kernel),
        (kernels.polynomial_kernel, pairwise.polynomial_kernel),
        (kernels.rbf_kernel, pairwise.rbf_kernel),
        (kernels.cosine_kernel, pairwise.cosine_similarity),
    ]
    # scikit-learn's PCA stores the whole matrix, 3.2 GB at n = 20,000. Ours does up to 4,000 rows.
    for d, rows in [(10, max(400, n // 4)), (WIDE, max(400, n // 10))]:
        X, new = rng.normal(size=(n, d)) * np.geomspace(2, 0.2, d), rng.normal(size=(200, d))
        for ours, peer in pairs:
            name = f"{ours.__name__}, {n} by 200, d = {d}"
            yield Case(name, partial(ours, X, new), "scikit-learn", partial(peer, X, new), close)
        yield Case(
            f"KernelPCA(2), RBF, d = {d}" + f", only {rows} rows" * (rows < n),
            partial(kernels.KernelPCA(2, kernel="rbf").fit_transform, X[:rows]),
            "scikit-learn",
            partial(decomposition.KernelPCA(2, kernel="rbf").fit_transform, X[:rows]),
            close,
        )
        y = rng.integers(3, size=n)
        for kernel, metric in [("cosine", "cosine"), ("linear", "euclidean")]:
            yield Case(
                f"KernelNeighborsClassifier, {kernel}, d = {d}, 200 queries",
                partial(_classify, kernels.KernelNeighborsClassifier(kernel=kernel), X, y, new),
                "scikit-learn",
                partial(_classify, KNeighborsClassifier(metric=metric), X, y, new),
                close,
            )

    texts = ["".join(row) for row in rng.choice(list("acgt"), (n, 30))]
    yield Case(
        f"string_kernel, {n} by 50",
        partial(kernels.string_kernel, texts, texts[:50], length=4),
        "scikit-learn",
        partial(_shared_substrings, texts),
        close,
    )


def _shared_substrings(texts: list[str]) -> Floats:
    counts = CountVectorizer(analyzer="char", ngram_range=(4, 4)).fit_transform(texts)
    return (counts @ counts[:50].T).toarray()


def _classify(model: Any, X: Floats, y: Any, new: Floats) -> Floats:
    return model.fit(X, y).predict(new)
