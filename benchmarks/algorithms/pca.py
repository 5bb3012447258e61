"""PCA and low-rank approximation against scikit-learn with its default choice of solver."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import decomposition

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.linalg import PCA, low_rank_approximation


def cases(n: int) -> Iterator[Case]:
    for shape, K, condition in [
        ((n, 10), 2, 10),
        ((n, 50), 0.9, 10),
        ((n, 10), None, 1e8),
        ((50, n), 5, 10),
        ((50, n), None, 10),
    ]:
        X = _data(*shape, condition)
        yield Case(
            f"PCA({K}), {shape[0]} by {shape[1]}, condition {condition:g}",
            partial(PCA(K).fit, X),
            "scikit-learn" + (", full SVD" if condition > 1e3 else ""),
            # On tall data its default forms XᵀX, and would get the small components wrong.
            partial(decomposition.PCA(K, svd_solver="full" if condition > 1e3 else "auto").fit, X),
            partial(_check_variances, np.linalg.svd(X - X.mean(axis=0), compute_uv=False)),
        )
    for shape in (n, 30), (30, n):
        A = _data(*shape, 100)
        yield Case(
            f"low_rank_approximation, rank 5, {shape[0]} by {shape[1]}",
            partial(low_rank_approximation, A, 5),
            "scikit-learn",
            partial(_truncate, A, 5),
            partial(_check_errors, A),
        )


def _data(n: int, d: int, condition: float) -> Floats:
    rng, rank = np.random.default_rng(0), min(n, d)
    U, V = (np.linalg.qr(rng.normal(size=(size, rank))).Q for size in (n, d))
    return U * np.geomspace(1, 1 / condition, rank) @ V.T


def _truncate(A: Floats, K: int) -> Floats:
    model = decomposition.TruncatedSVD(K, random_state=0)
    return model.inverse_transform(model.fit_transform(A))


def _check_variances(s: Floats, ours: PCA, peer: Any) -> None:
    np.testing.assert_allclose(ours.singular_values_, s[: peer.n_components_], atol=1e-14)
    np.testing.assert_allclose(ours.singular_values_, peer.singular_values_, rtol=1e-3, atol=1e-14)


def _check_errors(A: Floats, ours: Floats, peer: Floats) -> None:
    assert np.linalg.norm(A - ours) <= np.linalg.norm(A - peer) * (1 + 1e-12)
