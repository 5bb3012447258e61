"""Gaussian mixtures against scikit-learn's."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import mixture

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.latent import GaussianMixture

K, D = 4, 5


def blobs(n: int, separation: float) -> tuple[Floats, Floats]:
    """Points from K tilted normals, and their true means."""
    rng = np.random.default_rng(0)
    means = separation * np.eye(K, D)
    tilts = np.eye(D) + 0.2 * rng.standard_normal((K, D, D))
    z = rng.integers(K, size=n)
    return means[z] + np.einsum("ijk,ik->ij", tilts[z], rng.standard_normal((n, D))), means


def case(name: str, X: Floats, **options: Any) -> Case:
    def check(ours: GaussianMixture, peer: mixture.GaussianMixture) -> None:
        assert ours.converged_ and peer.converged_
        assert ours.score(X) > peer.score(X) - 1e-6

    return Case(
        name,
        lambda: GaussianMixture(K, random_state=0, **options).fit(X),
        "scikit-learn",
        lambda: mixture.GaussianMixture(K, random_state=0, **options).fit(X),
        check,
    )


def cases(n: int) -> Iterator[Case]:
    yield case("GaussianMixture, one start, separated", blobs(n, separation=10)[0], n_init=1)
    rng = np.random.default_rng(0)
    wide = rng.normal(size=(K, 300))[np.arange(n // 10) % K] + rng.normal(size=(n // 10, 300))
    name = "GaussianMixture, diag, ten starts, n/10 rows, 300 features"
    yield case(name, wide, covariance_type="diag", n_init=10)

    X, means = blobs(n, separation=3)
    identities = {
        "full": np.tile(np.eye(D), (K, 1, 1)),
        "tied": np.eye(D),
        "diag": np.ones((K, D)),
        "spherical": np.ones(K),
    }
    for kind, precisions in identities.items():
        yield case(
            f"GaussianMixture, {kind}, overlapping, same start",
            X,
            covariance_type=kind,
            tol=1e-7,
            reg_covar=1e-6,
            max_iter=1000,
            weights_init=np.full(K, 1 / K),
            means_init=means,
            precisions_init=precisions,
        )
