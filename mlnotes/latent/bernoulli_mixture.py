"""Naive Bayes with a hidden class as a scikit-learn estimator."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import (
    Floats,
    Ints,
    Seed,
    check_count,
    check_number,
    check_same_order,
)
from mlnotes.core.checks import check_weights
from mlnotes.core.estimator_input import validate_data
from mlnotes.latent.best_run import best_run
from mlnotes.latent.latent_classes import LatentClasses, check_binary, latent_class_em

__all__ = ["BernoulliMixture"]

MOST_ENTRIES = 100_000_000  # in a table with an entry for each class and each row or feature


class BernoulliMixture(DensityMixin, BaseEstimator):
    """Latent classes for features that are 0 or 1, fitted by EM from `n_init` random starts.

    `alpha` and `binarize` mean what they do in scikit-learn's `BernoulliNB`, but by default other
    values than 0 and 1 are refused. `alpha=0` is maximum likelihood. `sample_weight` says how many
    times each row was seen. The rest is named as in `GaussianMixture`: `means_[k, j]` is the
    probability that feature j is 1 in class k. Classes are listed from the largest down.
    Their number times that of the rows, or of the features, may be at most 100 million.

    >>> X = [[1, 1, 1], [0, 0, 0]]
    >>> BernoulliMixture(2, alpha=0, random_state=0).fit(X, sample_weight=[3, 1]).weights_
    array([0.75, 0.25])
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        alpha: float = 1.0,
        binarize: float | None = None,
        tol: float = 1e-10,
        max_iter: int = 10_000,
        n_init: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.binarize = binarize
        self.tol = tol
        self.max_iter = max_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> Self:
        X, counts = self._counted(X, sample_weight, reset=True)
        K, d = check_count(self.n_components, "n_components", at_least=1), X.shape[1]
        n_init = check_count(self.n_init, "n_init", at_least=1)
        if K * max(X.shape) > MOST_ENTRIES:
            raise ValueError(f"{K} classes are too many for X of shape {X.shape}.")
        varying = int(np.count_nonzero(np.ptp(X, axis=0)))
        # Three classes on four features pass the count of parameters, yet are not identifiable.
        if K * (varying + 1) > 2**varying or (K, varying) == (3, 4):
            message = f"{varying} feature(s) that vary cannot identify {K} classes."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

        # Far from the overall frequencies, the least bad class would take nearly every row.
        rng, n = np.random.default_rng(self.random_state), counts.sum()
        p = (counts @ X / n).clip(1e-6, 1 - 1e-6)
        nudges = (p * (1 - p) * rng.uniform(-0.9, 0.9, (K, d)) for _ in range(n_init))
        starts = (LatentClasses(np.full(K, 1 / K), p + nudge) for nudge in nudges)
        runs = (latent_class_em(X, start, counts, self.alpha) for start in starts)
        last, self.n_iter_, self.converged_ = best_run(runs, n, self.tol, self.max_iter)
        weights, probabilities = last.classes
        order = np.argsort(-weights, kind="stable")
        self.weights_, self.means_ = weights[order], probabilities[order]
        if n * weights.min() < min(0.5, counts.min() / 2):
            message = "A class is empty, so its means_ say nothing. Try fewer components."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def fit_predict(
        self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None
    ) -> Ints:
        return self.fit(X, sample_weight=sample_weight).predict(X)

    def predict(self, X: ArrayLike) -> Ints:
        """The most probable class of each row."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The responsibilities, (n, K)."""
        return self._classes().infer(self._validate(X))[0]

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log-probability of each row."""
        return self._classes().infer(self._validate(X))[1]

    def score(self, X: ArrayLike, y: None = None, sample_weight: ArrayLike | None = None) -> float:
        """The mean log-probability."""
        log_likelihood, n = self._log_likelihood(X, sample_weight)
        return log_likelihood / n

    def bic(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """-2ℓ + p log n, for p = K - 1 + Kd free parameters. Lower is better."""
        log_likelihood, n = self._log_likelihood(X, sample_weight)
        return float(-2 * log_likelihood + (len(self.weights_) - 1 + self.means_.size) * np.log(n))

    def _classes(self) -> LatentClasses:
        check_is_fitted(self, "weights_")
        return LatentClasses(self.weights_, self.means_)

    def _log_likelihood(self, X: ArrayLike, sample_weight: ArrayLike | None) -> tuple[float, float]:
        classes = self._classes()
        X, counts = self._counted(X, sample_weight)
        return float(counts @ classes.infer(X)[1]), float(counts.sum())

    def _validate(self, X: ArrayLike, reset: bool = False) -> Floats:
        values = np.asarray(validate_data(self, X, reset=reset, dtype=np.float64))
        if self.binarize is None:
            return check_binary(values)
        return (values > check_number(self.binarize, "binarize")).astype(float)

    def _counted(
        self, X: ArrayLike, sample_weight: ArrayLike | None, reset: bool = False
    ) -> tuple[Floats, Floats]:
        """The rows that were seen at all, and how often."""
        rows = self._validate(X, reset)
        check_same_order(X, sample_weight)
        counts = check_weights(sample_weight, len(rows), "sample_weight")
        if counts.all():
            return rows, counts
        return rows[counts > 0], counts[counts > 0]
