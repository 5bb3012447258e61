"""k-means against scikit-learn's, with both run until no label changes."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import cluster

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.latent import KMeans

K, D = 5, 8


def blobs(n: int, separation: float, d: int = D) -> Floats:
    rng = np.random.default_rng(0)
    return separation * np.eye(K, d)[rng.integers(K, size=n)] + rng.standard_normal((n, d))


def case(name: str, X: Floats, **options: Any) -> Case:
    def check(ours: KMeans, peer: cluster.KMeans) -> None:
        assert ours.inertia_ <= peer.inertia_ * (1 + 1e-9)

    return Case(
        name,
        lambda: KMeans(K, random_state=0, **options).fit(X),
        "scikit-learn",
        lambda: cluster.KMeans(K, tol=0, random_state=0, **options).fit(X),
        check,
    )


def cases(n: int) -> Iterator[Case]:
    yield case("KMeans, ten k-means++ starts, separated", blobs(n, separation=6), n_init=10)
    X = blobs(n, separation=2)
    yield case("KMeans, overlapping, same start", X, init=X[:K], n_init=1)
    X = blobs(n // 10, separation=6, d=300)
    yield case("KMeans, n/10 rows, 300 features, same start", X, init=X[:K], n_init=1)
