"""The exponential family of K classes, whose mean is the softmax of K scores."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.special import softmax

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
        return softmax(self.Q @ eta, axis=0)

    def link(self, mean: Floats) -> Floats:
        return self.Q.T @ np.log(mean)

    # Each formula below avoids 1 - p, which loses its digits when p is nearly 1.
    def loss(self, y: Floats, eta: Floats) -> Floats:
        scores = self.Q @ eta
        scores -= scores.max(axis=0)
        top = scores == 0
        others = np.sum(np.exp(scores) * ~top, axis=0) + (top.sum(axis=0) - 1)
        return np.log1p(others) - np.sum(y * scores, axis=0)

    def residual(self, y: Floats, eta: Floats) -> Floats:
        wrong = self.mean(eta) * (1 - y)
        return self.Q.T @ (y * wrong.sum(axis=0) - wrong)

    def information(self, X: Floats, eta: Floats, weights: Floats) -> Floats:
        p, (K, d) = self.mean(eta), (len(self.Q), X.shape[1])
        # The covariance of two indicators is -pⱼpₖ, and each row of covariances sums to zero.
        blocks = -weighted_gram(X, p * np.sqrt(weights)).reshape(K, d, K, d).swapaxes(1, 2)
        blocks[range(K), range(K)] = 0
        blocks[range(K), range(K)] = -blocks.sum(axis=1)
        reduced = np.tensordot(self.Q, np.tensordot(self.Q, blocks, (0, 0)), (0, 1))
        return reduced.transpose(0, 2, 1, 3).reshape((K - 1) * d, (K - 1) * d)

    def check(self, y: ArrayLike) -> Floats:
        table = check_floats(y, "y", ndim=2, at_least=0)
        if len(table) != len(self.Q) or np.any((table.max(axis=0) != 1) | (table.sum(axis=0) != 1)):
            raise ValueError(f"Each column of y must mark one of {len(self.Q)} classes with a 1.")
        return table
