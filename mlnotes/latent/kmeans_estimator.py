"""k-means as a scikit-learn estimator: starts, stopping and restarts."""

import warnings
from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import (
    Floats,
    Ints,
    Seed,
    check_count,
    check_floats,
    check_number,
    check_same_order,
)
from mlnotes.core.columns import middle
from mlnotes.core.estimator_input import validate_data
from mlnotes.latent.kmeans import LARGEST, LloydState, assign, check_points, kmeans_plusplus, lloyd

__all__ = ["KMeans"]

SMALLEST = 1e-140  # below this, squared distances round to zero


class _Run(NamedTuple):
    last: LloydState
    steps: int
    converged: bool


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    """The best of `n_init` runs of Lloyd's algorithm.

    `init` is "k-means++", "random" (rows of X) or a table of centres, which is run once.
    Parameters and attributes mean what they do in scikit-learn, with these differences.

    - By default there are ten starts, and each runs until no label changes.
    - Fewer distinct points than clusters is an error, as is n K above 200 million.

    >>> model = KMeans(2, random_state=0).fit([[0], [2], [10], [12]])
    >>> np.sort(model.cluster_centers_.ravel()), model.inertia_
    (array([ 1., 11.]), 4.0)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: int = 10,
        max_iter: int = 1000,
        tol: float = 0.0,
        random_state: Seed = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_same_order(X, self.init, axis=-1)
        X = self._validate(X, reset=True)
        K = check_count(self.n_clusters, "n_clusters", at_least=1)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        tol = check_number(self.tol, "tol", at_least=0)
        if len(X) < K:
            raise ValueError(f"n_clusters={K} is more than n_samples={len(X)}.")
        origin = middle(X)  # so that a large offset costs the means no digits
        centred = X - origin
        if 0 < max(centred.max(), -centred.min()) < SMALLEST:
            raise ValueError("X varies too little for its distances to be squared. Rescale it.")
        least_shift = tol * centred.var(axis=0).mean() if tol else 0.0

        starts = self._starts(centred, K, origin)
        runs = (_drain(lloyd(centred, start), least_shift, max_iter) for start in starts)
        best = min(runs, key=lambda run: run.last.inertia)
        some_empty = not np.bincount(best.last.labels, minlength=K).all()
        if some_empty and (distinct := len(np.unique(X, axis=0))) < K:
            raise ValueError(f"X has only {distinct} distinct point(s), too few for {K} clusters.")
        if not best.converged:
            message = f"k-means did not converge in {max_iter} steps. Raise max_iter or tol."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        final = assign(X, best.last.centers + origin)
        self.cluster_centers_, self.labels_ = final.centers, final.labels
        self.inertia_, self.n_iter_, self._n_features_out = final.inertia, best.steps, K
        return self

    def predict(self, X: ArrayLike) -> Ints:
        """The nearest centre to each point."""
        return assign(self._validate(X), self.cluster_centers_).labels

    def transform(self, X: ArrayLike) -> Floats:
        """The distance from each point to each centre, (n, K)."""
        return np.asarray(cdist(self._validate(X), self.cluster_centers_))

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Minus the inertia of X. It favours more clusters, even on new data."""
        return -assign(self._validate(X), self.cluster_centers_).inertia

    def _validate(self, X: ArrayLike, reset: bool = False) -> Floats:
        if not reset:
            check_is_fitted(self, "cluster_centers_")
        return check_points(validate_data(self, X, reset=reset, dtype=np.float64), 1)

    def _starts(self, X: Floats, K: int, origin: Floats) -> list[Floats]:
        n_init = check_count(self.n_init, "n_init", at_least=1)
        if not isinstance(self.init, str):
            centers = check_floats(self.init, "init", ndim=2, above=-LARGEST, below=LARGEST)
            if centers.shape != (K, X.shape[1]):
                raise ValueError(f"init must have the shape {K, X.shape[1]}, not {centers.shape}.")
            return [centers - origin]
        rng = np.random.default_rng(self.random_state)
        if self.init == "k-means++":
            return [kmeans_plusplus(X, K, random_state=rng)[0] for _ in range(n_init)]
        if self.init == "random":
            return [rng.choice(X, K, replace=False) for _ in range(n_init)]
        raise ValueError(f"init must be 'k-means++', 'random' or centres, not {self.init!r}.")


def _drain(states: Iterator[LloydState], least_shift: float, max_iter: int) -> _Run:
    last, step = next(states), 0
    for step, state in enumerate(states, start=1):
        before, last = last, state
        if not np.count_nonzero(last.labels != before.labels):
            break
        if least_shift and np.sum((last.centers - before.centers) ** 2) <= least_shift:
            break
        if step == max_iter:
            return _Run(last, step, False)
    return _Run(last, step, True)
