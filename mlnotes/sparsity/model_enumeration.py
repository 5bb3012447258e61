"""The posterior probability of every subset of the features, exactly or by BIC."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from mlnotes.core import Floats
from mlnotes.regression.criteria import bic, loglik_from_rss
from mlnotes.sparsity.spike_and_slab import Mask, SpikeAndSlab

__all__ = ["ModelPosterior", "bic_posterior", "exact_posterior"]

MOST_FEATURES = 16  # 65,536 models


class ModelPosterior(NamedTuple):
    models: Mask  # (2^d, d); model m holds feature j if bit j of m is set
    probabilities: Floats  # (2^d,)

    @property
    def inclusion(self) -> Floats:
        """The probability that each feature is in the model."""
        return self.probabilities @ self.models

    @property
    def map_model(self) -> Mask:
        """The most probable model, or one of them if there is a tie."""
        return self.models[self.probabilities.argmax()].copy()

    @property
    def median_model(self) -> Mask:
        """The features that are more likely in than out."""
        return self.inclusion > 0.5


def exact_posterior(problem: SpikeAndSlab) -> ModelPosterior:
    """Score all 2^d models, for d up to 16.

    >>> from mlnotes.sparsity import SpikeAndSlab
    >>> x = np.arange(30)
    >>> problem = SpikeAndSlab(np.c_[x, x % 2], x + x % 7)
    >>> exact_posterior(problem).map_model
    array([ True, False])
    """
    models, scores = _enumerate(problem.d, problem.log_posterior)
    return ModelPosterior(models, softmax(scores))


def bic_posterior(problem: SpikeAndSlab) -> ModelPosterior:
    """`exact_posterior` with exp(-BIC / 2) for the evidence, so that the slab plays no part.

    >>> from mlnotes.sparsity import SpikeAndSlab
    >>> x = np.arange(30)
    >>> problem = SpikeAndSlab(np.c_[x, x % 2], x + x % 7)
    >>> bic_posterior(problem).map_model
    array([ True, False])
    """
    n, d = problem.n, problem.d
    if n < d + 2:
        raise ValueError(f"BIC needs at least {d + 2} observations for {d} features, not {n}.")
    dependent = np.abs(problem.table.diagonal()) < 1e-6 * np.sqrt(n)
    if dependent.any():
        cause = "X has collinear columns" if dependent[:d].any() else "X fits y exactly"
        raise ValueError(f"{cause}, so BIC does not apply. Use exact_posterior.")

    def squares(models: Mask) -> Floats:
        return problem.factor(models, ridge=0)[:, -1, -1] ** 2

    models, rss = _enumerate(d, squares)
    size = models.sum(axis=1)
    scores = -bic(loglik_from_rss(rss, n), size + 2, n) / 2 - problem.price * size
    return ModelPosterior(models, softmax(scores))


def _enumerate(d: int, score: Callable[[Mask], Floats]) -> tuple[Mask, Floats]:
    """Every model, and its score. Models of one size are scored together."""
    if d > MOST_FEATURES:
        raise ValueError(
            f"{d} features make 2^{d} models, and enumeration stops at {MOST_FEATURES} features. "
            "Use collapsed_gibbs."
        )
    models = (np.arange(2**d)[:, None] >> np.arange(d)) % 2 == 1
    sizes, scores = models.sum(axis=1), np.empty(2**d)
    for size in range(d + 1):
        alike = sizes == size
        scores[alike] = score(models[alike])
    return models, scores
