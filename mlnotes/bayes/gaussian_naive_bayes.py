"""Naive Bayes with a normal distribution for each feature in each class."""

from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from mlnotes.bayes.generative import GenerativeClassifier
from mlnotes.classification.preparation import LARGEST, labelled
from mlnotes.core import EPSILON, Floats, Ints, centre, check_distribution, check_number
from mlnotes.core.estimator_input import validate_data

__all__ = ["GaussianNB", "class_moments", "naive_log_joint"]


def class_moments(X: Floats, labels: Ints, K: int) -> tuple[Floats, Floats]:
    """The mean and the variance of each feature within each class, both (K, d).

    >>> class_moments(np.array([[1.0], [5.0]]), np.array([0, 0]), K=1)
    (array([[3.]]), array([[4.]]))
    """
    means, variances = np.empty((2, K, X.shape[1]))
    for k in range(K):
        means[k], deviations = centre(X.compress(labels == k, axis=0))  # the rows of class k
        sums_of_squares = np.einsum("ij,ij->j", deviations, deviations)  # down each column
        variances[k] = sums_of_squares / len(deviations)
    return means, variances


def naive_log_joint(X: Floats, priors: Floats, means: Floats, variances: Floats) -> Floats:
    """log p(x_i, k) for each row and class, (n, K).

    >>> one = np.ones((1, 1))
    >>> naive_log_joint(one, np.ones(1), means=one, variances=one).round(3)
    array([[-0.919]])
    """
    squares = np.array([(X - mu) ** 2 @ (1 / s2) for mu, s2 in zip(means, variances, strict=True)])
    return np.log(priors) - (np.log(2 * np.pi * variances).sum(axis=1) + squares.T) / 2


class GaussianNB(GenerativeClassifier):
    """Gaussian naive Bayes, fitted by maximum likelihood.

    Parameters and attributes mean what they do in scikit-learn, with these differences.

    - `var_smoothing` is a share of each feature's own variance within classes, not of the largest
      variance, so that units never matter. The amount added, `epsilon_`, differs by feature.
    - Where a feature is constant within a class, the variance is what it would be if the class had
      one more member, at the nearest other value that the feature took.
    - A feature that never varied is left out of every prediction. `varies_` marks the others.
    - `priors` given as a pandas Series are matched to the classes by label.

    >>> model = GaussianNB().fit([[1], [3], [7], [9]], ["low", "low", "high", "high"])
    >>> model.predict([[4], [6]]).tolist(), model.predict_proba([[5]]).round(2)
    (['low', 'high'], array([[0.5, 0.5]]))
    """

    def __init__(self, *, priors: ArrayLike | None = None, var_smoothing: float = 1e-9) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        smoothing = check_number(self.var_smoothing, "var_smoothing", at_least=0)
        X, self.classes_, labels = labelled(self, X, y)
        self.class_count_ = np.bincount(labels).astype(float)
        shares = self.class_count_ / len(X)
        self.class_prior_ = shares if self.priors is None else self._given_priors(self.priors)
        means, variances = class_moments(X, labels, len(shares))
        variances = _without_spikes(X, self.class_count_, means, variances)
        self.varies_ = variances.all(axis=0)
        self.epsilon_ = smoothing * (shares @ variances)
        self.theta_, self.var_ = means, variances + self.epsilon_
        return self

    def predict_joint_log_proba(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "var_")
        features = validate_data(self, X, reset=False, dtype=np.float64)
        used = slice(None) if self.varies_.all() else self.varies_
        with np.errstate(divide="ignore", over="ignore"):  # a probability of zero is allowed
            log_joint = naive_log_joint(
                features[:, used], self.class_prior_, self.theta_[:, used], self.var_[:, used]
            )
        # Far enough out, rounding or overflow swallows the gap between the two leading classes.
        if log_joint.min() < -1e12:
            far = np.sort(log_joint[log_joint.max(axis=1) < -1e12], axis=1)
            if np.any(far[:, -2] >= far[:, -1] * (1 + 64 * EPSILON)):
                raise ValueError(
                    "A row of X is too far from every class to compare their densities."
                )
        return log_joint

    def _given_priors(self, priors: ArrayLike) -> Floats:
        if isinstance(priors, pd.Series):
            if set(priors.index) != set(self.classes_):
                raise ValueError("The index of priors must hold the classes.")
            priors = priors.reindex(self.classes_)
        given = check_distribution(priors, "priors", ndim=1)
        if len(given) != len(self.classes_):
            raise ValueError(f"There are {len(given)} priors but {len(self.classes_)} classes.")
        return given


def _without_spikes(X: Floats, counts: Floats, means: Floats, variances: Floats) -> Floats:
    """Replace each variance of zero, unless its feature is constant over all classes."""
    rounding = 4 * EPSILON * np.abs(means)
    spikes = np.sqrt(variances) <= np.maximum(rounding, 1 / LARGEST)
    widened = variances.copy()
    for k in np.flatnonzero(spikes.any(axis=1)):
        flat, n = spikes[k], counts[k]
        gaps = np.abs(X[:, flat] - means[k, flat])
        nearest = gaps.min(axis=0, where=gaps > 2 * rounding[k, flat], initial=np.inf)
        if nearest.min() < 1 / LARGEST:
            raise ValueError(f"Values of X differ by less than {1 / LARGEST:g}. Rescale it.")
        widened[k, flat] = np.where(np.isfinite(nearest), nearest**2 * n / (n + 1) ** 2, 0)
    return widened
