"""Two large-sample tests of a restriction on a model that was fitted by maximum likelihood."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from mlnotes.core import check_count, check_floats, check_number
from mlnotes.probability.outcome_order import check_same_labels
from mlnotes.stats.mahalanobis import mahalanobis_distance
from mlnotes.stats.result import Significance

__all__ = ["likelihood_ratio_test", "wald_test"]


def likelihood_ratio_test(loglik_null: float, loglik_full: float, dof: int) -> Significance:
    """Compare the maximized log-likelihoods of nested models, `dof` parameters apart.

    >>> likelihood_ratio_test(-12.5, -10, dof=2).statistic
    5.0
    """
    null = check_number(loglik_null, "loglik_null")
    D = 2 * (check_number(loglik_full, "loglik_full") - null)
    rounding = 1e-6 + 1e-12 * abs(null)
    if D + rounding < 0:
        raise ValueError(
            "The full model fits worse than the null. Either the two are swapped, "
            "or they are not nested, or a fit has not converged."
        )
    D = max(D, 0.0)
    return Significance(D, float(chdtrc(check_count(dof, "dof", at_least=1), D)))


def wald_test(estimate: ArrayLike, covariance: ArrayLike, null: ArrayLike = 0) -> Significance:
    """Test that q parameters equal `null`, from their estimates and covariance matrix.

    For one parameter, `covariance` is the squared standard error and the statistic is z².

    >>> wald_test([3, 8], [[1, 0], [0, 4]]).statistic
    25.0
    """
    check_same_labels(estimate, null, "estimate and null")
    check_same_labels(estimate, covariance, "estimate and covariance")
    theta = check_floats(np.atleast_1d(estimate), "estimate", ndim=1)
    theta_0 = check_floats(np.atleast_1d(null), "null", ndim=1)
    V = check_floats(np.atleast_2d(covariance), "covariance")
    q = len(theta)
    if V.shape != (q, q) or len(theta_0) not in (1, q):
        raise ValueError(f"{q} estimate(s) need a {q} by {q} covariance, and a null for each.")
    W = float(mahalanobis_distance(theta - theta_0, np.zeros(q), V) ** 2)
    return Significance(W, float(chdtrc(q, W)))
