"""Intervals for a chance, from s successes in n independent trials, and their exact coverage.

`s` is one count or an array of counts, and each end of the interval has its shape.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mlnotes.core import Floats, check_count, check_floats, check_number
from mlnotes.stats.result import Interval

__all__ = [
    "beta_credible_interval",
    "binomial_coverage",
    "clopper_pearson_interval",
    "wald_interval",
    "wilson_interval",
]

MAX_TRIALS = 10**12
MAX_TERMS = 10**7  # counts times values of theta, in one call of binomial_coverage


def wald_interval(s: ArrayLike, n: int, confidence_level: float = 0.95) -> Interval[Floats]:
    """The estimate plus or minus z standard errors. It can stray outside [0, 1].

    It covers far too seldom when successes or failures are few: prefer `wilson_interval`.

    `s` successes were seen in `n` trials. It may be an array of counts, as in the other intervals.

    >>> np.round(wald_interval(1, 10), 3)
    array([-0.086,  0.286])
    """
    s, n, tail = _check(s, n, confidence_level)
    estimate, z = s / n, -special.ndtri(tail)
    margin = z * np.sqrt(estimate * (1 - estimate) / n)
    return Interval(estimate - margin, estimate + margin)


def wilson_interval(s: ArrayLike, n: int, confidence_level: float = 0.95) -> Interval[Floats]:
    """Every chance that is within z of its own standard errors of s / n.

    >>> np.round(wilson_interval(1, 10), 3)
    array([0.018, 0.404])
    """
    s, n, tail = _check(s, n, confidence_level)
    z = -special.ndtri(tail)
    centre = (s + z**2 / 2) / (n + z**2)
    margin = z * np.sqrt(s * (n - s) / n + z**2 / 4) / (n + z**2)
    return _reach_the_edges(s, n, centre - margin, centre + margin)


def clopper_pearson_interval(
    s: ArrayLike, n: int, confidence_level: float = 0.95
) -> Interval[Floats]:
    """Every chance that leaves s in neither tail. Its coverage is at least the level.

    >>> np.round(clopper_pearson_interval(1, 10), 3)
    array([0.003, 0.445])
    """
    s, n, tail = _check(s, n, confidence_level)
    # As a function of the chance, a binomial tail is a beta distribution function.
    low = special.betaincinv(*_shapes(s, n - s + 1), tail)
    high = special.betainccinv(*_shapes(s + 1, n - s), tail)
    return _reach_the_edges(s, n, low, high)


def beta_credible_interval(
    s: ArrayLike, n: int, level: float = 0.95, *, a: float = 1, b: float = 1
) -> Interval[Floats]:
    """The middle `level` of the posterior, when the prior is Beta(a, b).

    >>> np.round(beta_credible_interval(3, 3, 0.9), 3)
    array([0.473, 0.987])
    """
    s, n, tail = _check(s, n, level)
    a = check_number(a, "a", above=0, at_most=MAX_TRIALS)
    b = check_number(b, "b", above=0, at_most=MAX_TRIALS)
    posterior = _shapes(a + s, b + (n - s))
    return Interval(special.betaincinv(*posterior, tail), special.betainccinv(*posterior, tail))


def binomial_coverage(
    rule: Callable[[ArrayLike, int, float], tuple[Floats, Floats]],
    n: int,
    theta: ArrayLike,
    level: float = 0.95,
) -> Floats:
    """The chance that `rule(s, n, level)` holds the true chance `theta`.

    The limit is ten million terms: n + 1 for each value of `theta`.

    >>> print(binomial_coverage(wald_interval, 10, 0.05).round(3))
    0.4
    """
    theta = check_floats(theta, "theta", at_least=0, at_most=1)[..., None]
    n = check_count(n, "n", at_least=1)
    if (n + 1) * theta.size > MAX_TERMS:
        raise ValueError(f"Over {MAX_TERMS:,} terms to add. Reduce n or theta's size.")

    s = np.arange(n + 1)
    low, high = rule(s, n, level)
    covers = (low <= theta) & (theta <= high)
    coverage: Floats = np.sum(_binomial_pmf(s, n, theta) * covers, axis=-1)
    return coverage


def _shapes(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    """Step off 1000 exactly, where SciPy 1.17's beta quantiles fail if the other shape is huge."""
    beside = np.nextafter(1000, np.inf)
    return np.where(a == 1000, beside, a), np.where(b == 1000, beside, b)


def _binomial_pmf(s: ArrayLike, n: int, theta: Floats) -> Floats:
    """Written out, because scipy.stats is slow to import."""
    f = np.subtract(n, s)
    log_ways = -special.betaln(np.add(s, 1), f + 1)  # but for a factor that the sum removes
    pmf: Floats = np.exp(log_ways + special.xlogy(s, theta) + special.xlog1py(f, -theta))
    pmf /= pmf.sum(axis=-1, keepdims=True)
    return pmf


def _check(s: ArrayLike, n: int, level: float) -> tuple[Floats, int, float]:
    """The counts as floats, the number of trials, and the probability left in each tail."""
    n = check_count(n, "n", at_least=1, at_most=MAX_TRIALS)
    given = np.asarray(s)
    if given.ndim > 0 and given.dtype == bool:
        raise ValueError("s is the number of successes, not the outcomes. Sum them first.")
    counts = check_floats(s, "s", at_least=0, at_most=n)
    if given.dtype.kind not in "iu" and np.any(counts != np.floor(counts)):
        raise ValueError("s must be a whole number of successes, not a proportion.")
    return counts, n, (1 - check_number(level, "The level", above=0, below=1)) / 2


def _reach_the_edges(s: Floats, n: int, low: Floats, high: Floats) -> Interval[Floats]:
    """No successes cannot rule out a chance of 0, nor can no failures rule out 1."""
    return Interval(np.where(s == 0, 0.0, low)[()], np.where(s == n, 1.0, high)[()])
