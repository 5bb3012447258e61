"""The exponential family of K classes, whose mean is the softmax of K scores."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert

from mlnotes.classification.preparation import MOST_CLASSES
from mlnotes.core import Floats, check_count, check_floats
from mlnotes.regression.families import Family, weighted_gram

__all__ = ["Categorical"]


class Categorical(Family):
    """Responses are the columns of a (K, n) table of indicators: a(s) = log Σ exp(sₖ).

    Adding one number to every score changes nothing, so the scores are made to sum to zero. They
    are s = Qη, where η has K - 1 rows and Q has orthonormal columns, so that ‖s‖ = ‖η‖.

    >>> Categorical(4).mean(np.zeros((3, 1))).ravel()
    array([0.25, 0.25, 0.25, 0.25])
    """

    def __init__(self, K: int) -> None:
        self.Q = helmert(check_count(K, "K", at_least=2, at_most=MOST_CLASSES)).T

    def mean(self, eta: Floats) -> Floats:
        odds = self._scores(eta)
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=0)
        return odds

    def _scores(self, eta: Floats) -> Floats:
        """Less the greatest, so that no exponential overflows."""
        scores = self.Q @ eta
        scores -= scores.max(axis=0)
        return scores

    def link(self, mean: Floats) -> Floats:
        return self.Q.T @ np.log(mean)

    # Each formula below avoids 1 - p, which loses its digits when p is nearly 1.
    def loss(self, y: Floats, eta: Floats) -> Floats:
        scores = self._scores(eta)
        top, shortfall = scores == 0, -np.einsum("ki,ki->i", y, scores)
        others = np.exp(scores, out=scores)
        others -= top
        return np.log1p(others.sum(axis=0) + (top.sum(axis=0) - 1)) + shortfall

    def residual(self, y: Floats, eta: Floats) -> Floats:
        wrong = self.mean(eta)
        wrong *= y == 0
        wrong -= y * wrong.sum(axis=0)
        return -self.Q.T @ wrong

    def information(self, X: Floats, eta: Floats, weights: Floats) -> Floats:
        p, (K, d) = self.mean(eta), (len(self.Q), X.shape[1])
        # The covariance of two indicators is -pⱼpₖ, and each row of covariances sums to zero.
        p *= np.sqrt(weights)
        blocks = -weighted_gram(X, p).reshape(K, d, K, d)
        k = np.arange(K)
        blocks[k, :, k] = 0
        blocks[k, :, k] = -blocks.sum(axis=2)
        reduced = self.Q.T @ (self.Q.T @ blocks.reshape(K, d * K * d)).reshape((K - 1) * d, K, d)
        return reduced.reshape((K - 1) * d, (K - 1) * d)

    def check(self, y: ArrayLike) -> Floats:
        table = check_floats(y, "y", ndim=2, at_least=0)
        if len(table) != len(self.Q) or np.any((table.max(axis=0) != 1) | (table.sum(axis=0) != 1)):
            raise ValueError(f"Each column of y must mark one of {len(self.Q)} classes with a 1.")
        return table
