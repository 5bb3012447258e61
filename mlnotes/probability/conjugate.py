"""Conjugate updates: Bayes' theorem as arithmetic on the parameters of the prior.

Each function takes the prior's parameters first and returns the posterior's in the same order,
so one result can be the prior for the next batch. With no data it returns the prior.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.probability.outcome_order import check_same_labels

__all__ = ["update_beta", "update_dirichlet", "update_gamma", "update_normal"]


class Beta(NamedTuple):
    a: float
    b: float


class Gamma(NamedTuple):
    shape: float
    rate: float  # SciPy's `scale` is 1 / rate


class Normal(NamedTuple):
    mean: float
    variance: float  # SciPy's `scale` is its square root


def update_beta(a: float, b: float, successes: int, failures: int) -> Beta:
    """The posterior of a chance of success whose prior is Beta(a, b).

    >>> update_beta(1, 1, successes=7, failures=3)
    Beta(a=8.0, b=4.0)
    """
    a, b = check_number(a, "a", above=0), check_number(b, "b", above=0)
    s, f = check_count(successes, "successes"), check_count(failures, "failures")
    return Beta(a + s, b + f)


def update_gamma(shape: float, rate: float, counts: ArrayLike, exposure: ArrayLike = 1) -> Gamma:
    """The posterior of a Poisson rate whose prior is Gamma(shape, rate).

    `exposure` is the time over which each count was made: one for all, or one each.

    >>> update_gamma(2, 1, counts=[5, 4, 1])
    Gamma(shape=12.0, rate=4.0)
    """
    a, b = check_number(shape, "shape", above=0), check_number(rate, "rate", above=0)
    x, t = _counts(counts), _sample(exposure, "exposure", above=0)
    if np.ndim(exposure) > 0 and len(t) != len(x):
        raise ValueError(f"There are {len(x)} counts but {len(t)} exposures.")
    t = np.broadcast_to(t, x.shape)
    return Gamma(a + float(x.sum()), b + float(t.sum()))


def update_normal(mean: float, variance: float, x: ArrayLike, noise_variance: float) -> Normal:
    """The posterior of mu, when mu ~ N(mean, variance) and each x_i ~ N(mu, noise_variance).

    >>> update_normal(0, 1, x=[2, 3, 7], noise_variance=1)
    Normal(mean=3.0, variance=0.25)
    """
    m, v = check_number(mean, "mean"), check_number(variance, "variance", above=0)
    sigma2 = check_number(noise_variance, "noise_variance", above=0)
    x = _sample(x, "x")
    if len(x) == 0:
        return Normal(m, v)
    from_prior, from_data = 1 / v, len(x) / sigma2
    precision = from_prior + from_data
    if math.isinf(precision):
        raise ValueError("A variance is too small to invert. Measure in smaller units.")
    m = from_prior / precision * m + from_data / precision * float(x.mean())
    return Normal(m, 1 / precision)


def update_dirichlet(a: ArrayLike, counts: ArrayLike) -> Floats:
    """The posterior of K chances whose prior is Dirichlet(a), given a count for each, in order.

    >>> update_dirichlet([1, 1, 1], counts=[4, 6, 0])
    array([5., 7., 1.])
    """
    check_same_labels(a, counts, "a and counts")
    a, n = check_floats(a, "a", ndim=1, above=0), _counts(counts)
    if len(n) != len(a):
        raise ValueError(f"The prior has {len(a)} categories but there are {len(n)} counts.")
    return a + n


def _sample(values: ArrayLike, name: str, **bounds: float) -> Floats:
    """Any number of observations as a vector: none, a single number, or many."""
    if np.size(values) == 0:
        return np.zeros(0)
    return check_floats(np.atleast_1d(values), name, ndim=1, **bounds)


def _counts(counts: ArrayLike) -> Floats:
    x = _sample(counts, "counts", at_least=0)
    if np.any(x != np.floor(x)):
        raise ValueError("counts must be whole numbers.")
    return x
