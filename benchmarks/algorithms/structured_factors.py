"""NMF, and the group lasso with groups of one, against scikit-learn.

Neither scikit-learn, SciPy nor statsmodels has a fused lasso or a factorization with gaps.
Groups of one are the group lasso's worst case: it makes several NumPy calls for each group.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import decomposition, linear_model
from sklearn.preprocessing import scale

from benchmarks.case import Case
from mlnotes.core import Floats
from mlnotes.latent import NMF
from mlnotes.sparsity import GroupLasso


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    counts = rng.poisson(20 * rng.random((n, 4)) ** 3 @ rng.random((4, 20)) ** 3).astype(float)
    for solver in ("cd", "mu"):
        ours = NMF(4, solver=solver, tol=1e-4, random_state=0)
        peer = decomposition.NMF(4, init="random", solver=solver, max_iter=5000, random_state=0)
        yield Case(
            f"NMF.fit, solver {solver}",
            partial(ours.fit, counts),
            "scikit-learn",
            partial(peer.fit, counts),
            partial(_same_error, counts),
        )
    wide = rng.poisson(20 * rng.random((n // 10, 4)) ** 3 @ rng.random((4, 300)) ** 3).astype(float)
    yield Case(
        "NMF.fit, n/10 rows, 300 features",
        partial(NMF(4, tol=1e-4, random_state=0).fit, wide),
        "scikit-learn",
        partial(decomposition.NMF(4, init="random", max_iter=5000, random_state=0).fit, wide),
        partial(_same_error, wide),
    )

    X = scale(rng.normal(size=(n, 20)))
    y = X[:, :5] @ rng.normal(size=5) + rng.normal(size=n)
    yield Case(
        "GroupLasso, groups of one",
        partial(GroupLasso(0.05).fit, X, y),
        "scikit-learn",
        partial(linear_model.Lasso(0.05, tol=1e-9).fit, X, y),
        lambda ours, peer: np.testing.assert_allclose(ours.coef_, peer.coef_, atol=1e-7),
    )


def _same_error(X: Floats, ours: NMF, peer: Any) -> None:
    error = np.linalg.norm(X - ours.inverse_transform(ours.transform(X)))
    assert error <= 1.002 * peer.reconstruction_err_
