"""Gaussian naive Bayes against scikit-learn's, with Bayes' rule and a network's counts."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import log_softmax
from sklearn import naive_bayes

from benchmarks.case import Case
from mlnotes.bayes import GaussianNB, bayes_rule, family_counts

K = 5


def same_fit(ours: GaussianNB, peer: Any) -> None:
    np.testing.assert_allclose([ours.theta_, ours.var_], [peer.theta_, peer.var_], atol=1e-7)


def cases(n: int) -> Iterator[Case]:
    yield from fit_and_predict(n, 20, "")
    yield from fit_and_predict(50, n, ", 50 rows and n columns")
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(n, K))
    yield Case(
        "bayes_rule",
        lambda: bayes_rule(scores)[0],
        "SciPy",
        lambda: log_softmax(scores, axis=1),
        np.testing.assert_allclose,
    )
    table = pd.DataFrame(rng.integers(3, size=(n, 2)), columns=["a", "b"])
    yield Case(
        "family_counts",
        lambda: family_counts(table, {"a": [], "b": ["a"]})["b"],
        "pandas",
        lambda: (table["a"].value_counts(), table.value_counts().sort_index().unstack())[1],
        np.testing.assert_array_equal,
    )


def fit_and_predict(n: int, d: int, shape: str) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    y = rng.integers(K, size=n)
    X = rng.standard_normal((K, d))[y] + rng.standard_normal((n, d))
    yield Case(
        f"Gaussian naive Bayes, fit{shape}",
        lambda: GaussianNB().fit(X, y),
        "scikit-learn",
        lambda: naive_bayes.GaussianNB().fit(X, y),
        same_fit,
    )
    ours, peer = GaussianNB().fit(X, y), naive_bayes.GaussianNB().fit(X, y)
    yield Case(
        f"Gaussian naive Bayes, probabilities{shape}",
        lambda: ours.predict_proba(X),
        "scikit-learn",
        lambda: peer.predict_proba(X),
        partial(np.testing.assert_allclose, atol=1e-7),
    )
