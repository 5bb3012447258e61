"""The Bayes factor for counts: unknown cell probabilities against stated ones."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from mlnotes.core import Floats, check_floats, check_number
from mlnotes.probability.outcome_order import check_same_labels
from mlnotes.stats.cells import check_null

__all__ = ["log_bayes_factor"]

MAX_TOTAL = 1e10  # here rounding in the log-gamma function costs about 0.01% of the factor


def log_bayes_factor(f_obs: ArrayLike, p: ArrayLike | None = None, prior: ArrayLike = 1) -> float:
    """The log of BF₁₀, which is positive when the counts favour the alternative.

    The null says that the cell probabilities are `p`, equal by default. The alternative draws
    them from a Dirichlet distribution with parameters `prior`: one for all cells, or one each.

    >>> round(float(np.exp(log_bayes_factor([61, 39]))), 2)
    1.39
    """
    check_same_labels(f_obs, prior, "f_obs and prior")
    counts, p = check_null(f_obs, p, "p")
    a = check_floats(np.atleast_1d(prior), "prior", ndim=1, at_least=1e-300)
    if len(a) not in (1, len(counts)):
        raise ValueError(f"f_obs has {len(counts)} cells but prior has {len(a)}.")
    a = np.broadcast_to(a, counts.shape)
    check_number((a + counts).sum(), "The total of f_obs and prior", at_most=MAX_TOTAL)
    return float(_log_beta(a + counts) - _log_beta(a) - counts @ np.log(p))


def _log_beta(a: Floats) -> float:
    return float(gammaln(a).sum() - gammaln(a.sum()))
