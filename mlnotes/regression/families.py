"""Exponential families p(y) = h(y) exp(ηy - a(η)), as a generalized linear model needs them."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, expit, logit

from mlnotes.core import Floats, check_floats
from mlnotes.core.blocks import blocks

__all__ = ["Bernoulli", "Family", "Gaussian", "Poisson"]


def weighted_gram(X: Floats, factors: Floats) -> Floats:
    """BᵀB, where B holds copies of X side by side, their rows scaled by each row of `factors`."""
    width = len(factors) * X.shape[1]
    gram = np.zeros((width, width))
    for rows in blocks(len(X), width, at_least=width):
        Bt = (factors[:, None, rows] * X[rows].T).reshape(width, len(X[rows]))
        gram += Bt @ Bt.T
    return gram


class Family(ABC):
    """A distribution for the response. In every array, the last axis runs over observations."""

    @abstractmethod
    def mean(self, eta: Floats) -> Floats:
        """a'(η)."""

    @abstractmethod
    def information(self, X: Floats, eta: Floats, weights: Floats) -> Floats:
        """XᵀWX, where W holds each observation's weight times its variance a''(η)."""

    @abstractmethod
    def link(self, mean: Floats) -> Floats:
        """The η that has this mean."""

    @abstractmethod
    def loss(self, y: Floats, eta: Floats) -> Floats:
        """a(η) - ηy, less its lowest possible value: half the deviance of each observation."""

    @abstractmethod
    def check(self, y: ArrayLike) -> Floats:
        """The responses as floats, if the family can describe them."""

    def residual(self, y: Floats, eta: Floats) -> Floats:
        """Minus the derivative of the loss."""
        return y - self.mean(eta)


class ScalarFamily(Family):
    """A family with one natural parameter."""

    @abstractmethod
    def variance(self, eta: Floats) -> Floats:
        """a''(η)."""

    def information(self, X: Floats, eta: Floats, weights: Floats) -> Floats:
        return weighted_gram(X, np.sqrt(weights * self.variance(eta))[None])

    def check(self, y: ArrayLike) -> Floats:
        return check_floats(y, "y", ndim=1)


class Gaussian(ScalarFamily):
    """Real responses: a(η) = η²/2. The noise variance has no effect on an unpenalized fit.

    >>> Gaussian().loss(y=np.array([3.0]), eta=np.array([1.0]))
    array([2.])
    """

    def mean(self, eta: Floats) -> Floats:
        return eta

    def variance(self, eta: Floats) -> Floats:
        return np.ones_like(eta)

    def link(self, mean: Floats) -> Floats:
        return mean

    def loss(self, y: Floats, eta: Floats) -> Floats:
        return (y - eta) ** 2 / 2


class Bernoulli(ScalarFamily):
    """Responses of 0 or 1, or shares between: a(η) = log(1 + exp(η)).

    The formulas go through exp(-|η|), the odds of the rarer outcome, which keeps its digits.

    >>> Bernoulli().mean(np.log([1, 3])).round(9)
    array([0.5 , 0.75])
    """

    def mean(self, eta: Floats) -> Floats:
        return expit(eta)

    def variance(self, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta))
        return odds / (1 + odds) ** 2

    def link(self, mean: Floats) -> Floats:
        return logit(mean)

    def loss(self, y: Floats, eta: Floats) -> Floats:
        log_loss = np.log1p(np.exp(-np.abs(eta))) + ((eta > 0) - y) * eta
        has_shares = np.vdot(y, 1 - y) > 0
        return log_loss - entr(y) - entr(1 - y) if has_shares else log_loss

    def residual(self, y: Floats, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta))
        return y - ~np.signbit(eta) + np.copysign(odds / (1 + odds), eta)

    def check(self, y: ArrayLike) -> Floats:
        return check_floats(y, "y", ndim=1, at_least=0, at_most=1)


class Poisson(ScalarFamily):
    """Counts, or counts per unit of exposure: a(η) = exp(η).

    >>> Poisson().variance(np.log([1, 3])).round(9)
    array([1., 3.])
    """

    def mean(self, eta: Floats) -> Floats:
        return np.exp(eta)

    def variance(self, eta: Floats) -> Floats:
        return np.exp(eta)

    def link(self, mean: Floats) -> Floats:
        return np.log(mean)

    def loss(self, y: Floats, eta: Floats) -> Floats:
        excess = eta - np.log(y + (y == 0))  # log(μ/y); expm1 keeps the digits of a close fit
        return np.where(y > 0, y * (np.expm1(excess) - excess), np.exp(eta))

    def check(self, y: ArrayLike) -> Floats:
        return check_floats(y, "y", ndim=1, at_least=0)
