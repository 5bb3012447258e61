"""Moments and Mahalanobis distance against SciPy, and quantile scores against pandas."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import scipy.stats
from scipy.spatial.distance import cdist

from benchmarks.case import Case
from mlnotes import stats
from mlnotes.core import Floats

agree = partial(np.testing.assert_allclose, rtol=1e-10, atol=1e-12)


def distances(X: Floats) -> Case:
    mean, covariance = X.mean(axis=0), np.cov(X.T)
    return Case(
        f"mahalanobis_distance, d = {len(mean)}",
        partial(stats.mahalanobis_distance, X, mean, covariance),
        "SciPy",
        lambda: cdist(X, [mean], "mahalanobis", VI=np.linalg.inv(covariance))[:, 0],
        agree,
    )


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    X = rng.gamma(2, size=(n, 10))
    for name in ["variation", "zscore", "skew", "kurtosis"]:
        yield Case(
            f"{name}, 10 columns",
            partial(getattr(stats, name), X),
            "SciPy",
            partial(getattr(scipy.stats, name), X),
            agree,
        )
    wide = X.reshape(10, n)
    ours, peer = (partial(library.zscore, wide) for library in (stats, scipy.stats))
    yield Case("zscore, 10 rows and n columns", ours, "SciPy", peer, agree)
    yield distances(X)
    yield distances(rng.gamma(2, size=(n, 200)))
    purchases = pd.Series(rng.geometric(0.4, size=n))
    yield Case(
        "quantile_scores, tied",
        partial(stats.quantile_scores, purchases),
        "pandas",
        lambda: 1 + 5 * (purchases.rank() - 0.5) // n,
        np.testing.assert_array_equal,
    )
