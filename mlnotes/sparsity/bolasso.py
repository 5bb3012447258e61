"""The bootstrap lasso: how often each feature is chosen when the rows are resampled."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Seed, centre, check_count, check_floats
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity.lasso import lasso_path

__all__ = ["bootstrap_lasso"]


def bootstrap_lasso(
    X: ArrayLike,
    y: ArrayLike,
    alphas: ArrayLike,
    *,
    n_resamples: int = 100,
    random_state: Seed = None,
) -> Floats:
    """The share of resamples in which each weight is not zero: a column for each alpha, as given.

    Each fit has an intercept. The columns of X keep their units, so standardize them first.
    Identical columns may share a weight, and then both count as chosen.

    >>> x = np.arange(20)
    >>> bootstrap_lasso(np.c_[x, x % 2], 3 * x, alphas=[1, 1000], random_state=0)
    array([[1., 0.],
           [0., 0.]])
    """
    X, y = check_data(X, y)
    alphas = check_floats(alphas, "alphas", ndim=1, above=0)
    n_resamples = check_count(n_resamples, "n_resamples", at_least=1)
    rng = np.random.default_rng(random_state)
    counts = np.zeros((X.shape[1], len(alphas)))
    decreasing = np.argsort(-alphas)  # the order in which lasso_path answers
    for _ in range(n_resamples):
        rows = rng.integers(len(y), size=len(y))
        features, response = centre(X[rows])[1], centre(y[rows])[1]
        _, W, _ = lasso_path(features, response, alphas=alphas)
        counts[:, decreasing] += W != 0
    return counts / n_resamples
