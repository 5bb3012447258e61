"""Learning which of a finite list of hypotheses produced the data."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, Ints, check_distribution, check_floats, check_unmasked, same_labels

__all__ = ["Belief", "bayes_rule", "update_beliefs"]

TIE = 1e-12  # logarithms that agree to this relative precision count as equal


def bayes_rule(log_joint: ArrayLike) -> tuple[Floats, Floats]:
    """From log p(h, x), with h along the last axis, find log p(h | x) and log p(x).

    >>> np.exp(bayes_rule(np.log([0.1, 0.3]))[0]).round(9)
    array([0.25, 0.75])
    """
    check_unmasked(log_joint)
    log_joint = np.asarray(log_joint, dtype=float)
    if log_joint.shape[-1:] in [(), (0,)]:
        raise ValueError("log_joint must list at least one hypothesis.")
    if log_joint.shape[-1] < 20:  # NumPy is slow along short rows, unless it can do all at once
        log_joint = np.asfortranarray(log_joint)
    peak = log_joint.max(axis=-1, keepdims=True)
    if not np.isfinite(peak).all():
        if not np.all(peak < np.inf):
            raise ValueError("log_joint holds NaN or +inf.")
        raise ValueError("An observation is impossible under every hypothesis that remains.")
    shifted = log_joint - peak  # the largest term is now exp(0), so the sum cannot vanish
    log_sum = np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    shifted -= log_sum
    return shifted, (peak + log_sum)[..., 0]


class Belief(NamedTuple):
    """What a learner knows, and three ways to predict the next outcome from it."""

    chances: Floats  # (K, outcomes): each hypothesis's distribution for one observation
    log_likelihood: Floats  # (K,)
    log_posterior: Floats  # (K,)
    log_evidence: float

    @property
    def posterior(self) -> Floats:
        return np.exp(self.log_posterior)

    def predict_bayes(self) -> Floats:
        return self.posterior @ self.chances

    def predict_map(self) -> Floats:
        return self._follow_best(self.log_posterior)

    def predict_ml(self) -> Floats:
        return self._follow_best(self.log_likelihood)

    def _follow_best(self, scores: Floats) -> Floats:
        """The prediction of the hypothesis that scores highest, or the average of any that tie."""
        rounding = TIE * (1 + abs(self.log_evidence))
        return self.chances[scores >= scores.max() - rounding].mean(axis=0)


def update_beliefs(prior: ArrayLike, chances: ArrayLike, x: ArrayLike) -> Iterator[Belief]:
    """Yield the belief before any data, and after each of the independent observations `x`.

    Outcomes are numbered from 0, and `chances[k, v]` is that of outcome v under hypothesis k.

    >>> *_, last = update_beliefs([0.5, 0.5], [[0.5, 0.5], [0, 1]], [1, 1])
    >>> last.posterior.round(2), last.predict_bayes().round(2)
    (array([0.2, 0.8]), array([0.1, 0.9]))
    """
    weights, table, outcomes = _checked(prior, chances, x)
    log_prior, log_chances = _log(weights), _log(table)
    log_likelihood = np.zeros(len(weights))
    yield Belief(table, log_likelihood, log_prior, 0.0)
    for outcome in outcomes:
        log_likelihood = log_likelihood + log_chances[:, outcome]
        log_posterior, log_evidence = bayes_rule(log_prior + log_likelihood)
        yield Belief(table, log_likelihood, log_posterior, float(log_evidence))


def _checked(prior: ArrayLike, chances: ArrayLike, x: ArrayLike) -> tuple[Floats, Floats, Ints]:
    if not same_labels(prior, chances, axis=0):
        raise ValueError("prior and chances must list the same hypotheses in the same order.")
    weights = check_distribution(prior, "prior", ndim=1)
    table = check_distribution(chances, "chances", ndim=2)
    if len(weights) != len(table):
        raise ValueError(f"prior has {len(weights)} hypotheses but chances has {len(table)} rows.")
    names = np.asarray(getattr(chances, "columns", range(table.shape[1])))
    if names.dtype.kind in "biuf" and not np.array_equal(names, np.arange(len(names))):
        raise ValueError("Outcomes are positions, so number the columns of chances 0, 1, 2, ...")
    outcomes = check_floats(x, "x", ndim=1) if np.size(x) else np.zeros(0)
    if not np.isin(outcomes, np.arange(table.shape[1])).all():
        raise ValueError(f"x must hold whole numbers from 0 to {table.shape[1] - 1}.")
    return weights, table, outcomes.astype(np.intp)


def _log(p: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(p)
