"""Three naive Bayes classifiers for word counts. Each scores class k by w_k . x + b_k."""

from abc import abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mlnotes.bayes import GenerativeClassifier
from mlnotes.core import Floats, check_number
from mlnotes.core.estimator_input import validate_data, validate_labelled
from mlnotes.stats import additive_smoothing
from mlnotes.text.counts import COUNTS, TakesCounts, as_counts, class_totals, presence

__all__ = [
    "BernoulliNB",
    "ComplementNB",
    "MultinomialNB",
    "bernoulli_weights",
    "complement_weights",
    "multinomial_weights",
    "normalize_weights",
]

SMALLEST_ALPHA = 1e-100  # keeps every smoothed probability clear of underflow
MOST_CLASSES = 5000
MOST_WEIGHTS = 5 * 10**7  # 400 MB


def multinomial_weights(N: Floats, alpha: float) -> Floats:
    """log theta_kj, where word j occurs N[k, j] times in class k.

    >>> np.exp(multinomial_weights(np.array([[3, 0]]), alpha=1))
    array([[0.8, 0.2]])
    """
    return np.log([additive_smoothing(counts, alpha) for counts in N])


def bernoulli_weights(D: Floats, n: Floats, alpha: float) -> tuple[Floats, Floats]:
    """The weights, and the log-probability of an empty document in each class.

    Word j occurs in D[k, j] of the n[k] documents of class k.

    >>> W, log_empty = bernoulli_weights(np.array([[3, 1]]), np.array([3]), alpha=1)
    >>> np.exp(W).round(2), np.exp(log_empty)
    (array([[4.  , 0.67]]), array([0.12]))
    """
    n = n[:, None]
    log_present = np.log((D + alpha) / (n + 2 * alpha))
    log_absent = np.log((n - D + alpha) / (n + 2 * alpha))
    return log_present - log_absent, log_absent.sum(axis=1)


def complement_weights(N: Floats, alpha: float) -> Floats:
    """Minus the log of each word's probability in all the classes but k.

    >>> np.exp(-complement_weights(np.array([[3, 0], [1, 1]]), alpha=1)).round(1).tolist()
    [[0.5, 0.5], [0.8, 0.2]]
    """
    others = 1 - np.eye(len(N))
    return -multinomial_weights(others @ N, alpha)


def normalize_weights(W: Floats) -> Floats:
    """Scale the weights of each class so that their sizes add up to 1.

    >>> normalize_weights(np.array([[3, -1]]))
    array([[ 0.75, -0.25]])
    """
    totals = np.abs(W).sum(axis=1, keepdims=True)
    return W / np.where(totals > 0, totals, 1)


class _CountClassifier(GenerativeClassifier, TakesCounts):
    """Adds up the documents of each class, and leaves a subclass to turn the sums into weights."""

    coef_: Floats
    intercept_: Floats

    def __init__(self, *, alpha: float = 1.0) -> None:
        self.alpha = alpha

    @abstractmethod
    def _set_weights(self, alpha: float) -> None:
        """Set `coef_`, (K, d), `intercept_`, (K,), and `feature_log_prob_`."""

    def _features(self, X: ArrayLike) -> sparse.csr_array:
        return as_counts(X)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        alpha = check_number(self.alpha, "alpha", at_least=SMALLEST_ALPHA, at_most=1e15)
        X, self.classes_, labels = validate_labelled(self, X, y, **COUNTS)
        d, K = self.n_features_in_, len(self.classes_)
        if K > MOST_CLASSES or K * d > MOST_WEIGHTS:
            raise ValueError(
                f"{K:,} classes and {d:,} words are past the limit of {MOST_CLASSES:,} classes "
                f"and {MOST_WEIGHTS:,} weights."
            )
        self.feature_count_ = class_totals(self._features(X), labels, K)
        self.class_count_ = np.bincount(labels).astype(float)
        self.class_log_prior_ = np.log(self.class_count_ / len(labels))
        self._set_weights(alpha)
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        """The scores, (n, K). A term that is the same for every class is left out."""
        check_is_fitted(self, "coef_")
        features = self._features(validate_data(self, X, reset=False, **COUNTS))
        return features @ self.coef_.T + self.intercept_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # on measurements, which are not counts
        return tags


class MultinomialNB(_CountClassifier):
    """Each word of a document is a separate draw from its class's distribution over words.

    `alpha`, which must be above zero, and the attributes mean what they do in scikit-learn. The
    weights and offsets of the scores are `coef_` and `intercept_`. There may be at most 5,000
    classes, and 50 million weights.

    >>> model = MultinomialNB().fit([[3, 0], [0, 3]], ["tax", "war"])
    >>> model.predict_proba([[1, 0], [0, 0]])
    array([[0.8, 0.2],
           [0.5, 0.5]])
    """

    def _set_weights(self, alpha: float) -> None:
        self.coef_ = self.feature_log_prob_ = multinomial_weights(self.feature_count_, alpha)
        self.intercept_ = self.class_log_prior_


class BernoulliNB(_CountClassifier):
    """Each word of the vocabulary is present or absent, and any count above zero means present.

    Otherwise it is used as `MultinomialNB` is.

    >>> BernoulliNB().fit([[3, 0], [0, 3]], ["tax", "war"]).predict_proba([[9, 0]])
    array([[0.8, 0.2]])
    """

    def _features(self, X: ArrayLike) -> sparse.csr_array:
        return presence(as_counts(X))

    def _set_weights(self, alpha: float) -> None:
        self.coef_, log_empty = bernoulli_weights(self.feature_count_, self.class_count_, alpha)
        self.intercept_ = self.class_log_prior_ + log_empty
        self.feature_log_prob_ = -np.log1p(np.exp(-self.coef_))  # from the log-odds


class ComplementNB(_CountClassifier):
    """Choose the class whose rivals, pooled, explain the document worst.

    `norm` normalizes the weights. As in scikit-learn there is no prior, so an empty document is a
    tie, which goes to the first class. The scores are not the logarithms of any model's
    probabilities: `predict_proba` only rescales them.

    >>> ComplementNB().fit([[3, 0], [0, 3]], ["tax", "war"]).predict([[1, 2]]).tolist()
    ['war']
    """

    def __init__(self, *, alpha: float = 1.0, norm: bool = False) -> None:
        self.alpha = alpha
        self.norm = norm

    def _set_weights(self, alpha: float) -> None:
        W = complement_weights(self.feature_count_, alpha)
        self.coef_ = self.feature_log_prob_ = normalize_weights(W) if self.norm else W
        self.intercept_ = np.zeros(len(W))
