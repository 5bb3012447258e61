"""The Chinese restaurant process: a random partition with no fixed number of groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import gammaln

from mlnotes.core import Floats, Ints, Seed, check_count, check_number, check_unmasked

__all__ = [
    "Seating",
    "expected_tables",
    "fit_concentration",
    "partition_log_probability",
    "seat_diners",
    "seating_probabilities",
    "table_count_pmf",
]

# The sums go diner by diner, because their closed forms (differences of digamma or log-gamma
# functions) cancel to nothing when alpha is huge. The distribution takes time of order n².
MAX_DINERS = 10_000_000
MAX_DINERS_FOR_PMF = 30_000


class Seating(NamedTuple):
    sizes: Ints  # (K,) diners at each table, in order of opening
    table: int | None  # where the latest diner sat; None in the empty restaurant


def seating_probabilities(sizes: ArrayLike, alpha: float) -> Floats:
    """The next diner's chance of each table, and last of a new one.

    >>> seating_probabilities([3, 1], alpha=1)
    array([0.6, 0.2, 0.2])
    """
    alpha = check_number(alpha, "alpha", above=0)
    sizes = _check_sizes(sizes)
    return np.append(sizes, alpha) / (alpha + sizes.sum())


def seat_diners(alpha: float, seed: Seed = None) -> Iterator[Seating]:
    """The empty restaurant, then the seating after each arrival, without end.

    >>> from mlnotes.core import take
    >>> int(take(seat_diners(alpha=1, seed=0), 10)[-1].sizes.sum())
    10
    """
    check_number(alpha, "alpha", above=0)
    rng = np.random.default_rng(seed)
    state = Seating(np.zeros(0, dtype=np.intp), None)
    while True:
        yield state
        chances = seating_probabilities(state.sizes, alpha)
        table = int(rng.choice(len(chances), p=chances))
        state = Seating(add_one(state.sizes, table), table)


def add_one(counts: Ints, k: int) -> Ints:
    """A copy of `counts` with one more in group k, which may be the next new group."""
    counts = np.append(counts, 0) if k == len(counts) else counts.copy()
    counts[k] += 1
    return counts


def partition_log_probability(sizes: ArrayLike, alpha: float) -> float:
    """Log-probability of one particular way to part the diners into groups of these sizes.

    >>> round(float(np.exp(partition_log_probability([2, 1], alpha=1))), 4)  # {1, 2} and {3}
    0.1667
    """
    alpha = check_number(alpha, "alpha", above=0)
    sizes = _check_sizes(sizes)
    n = check_count(sizes.sum(), "the sum of sizes", at_most=MAX_DINERS)
    log_numerator = len(sizes) * np.log(alpha) + gammaln(sizes).sum()
    return float(log_numerator - np.log(alpha + np.arange(n)).sum())


def expected_tables(n: int, alpha: float, seated: int = 0) -> float:
    """The mean number of tables opened by n diners who find `seated` others already there.

    n may be at most ten million.

    >>> round(expected_tables(100, alpha=1), 3)
    5.187
    """
    opens, _ = _opening_chances(n, alpha, seated, MAX_DINERS)
    return float(opens.sum())


def table_count_pmf(n: int, alpha: float, seated: int = 0) -> Floats:
    """Item k is the probability that n diners, arriving after `seated` others, open k tables.

    n may be at most 30,000.

    >>> 6 * table_count_pmf(3, alpha=1)
    array([0., 2., 3., 1.])
    """
    pmf = np.ones(1)
    for opens, joins in zip(*_opening_chances(n, alpha, seated, MAX_DINERS_FOR_PMF), strict=True):
        pmf = np.append(joins * pmf, 0) + np.append(0, opens * pmf)
    return pmf


def fit_concentration(n: int, K: int) -> float:
    """The maximum-likelihood alpha for n diners at K tables: the one that expects K tables.

    >>> round(fit_concentration(3, 2) ** 2, 6)
    2.0
    """
    n = check_count(n, "n", at_least=2, at_most=MAX_DINERS)
    K = check_count(K, "K", at_least=1, at_most=n)
    if K == 1:
        raise ValueError("With one table the likelihood has no maximum: it rises as alpha falls.")
    if n == K:
        raise ValueError("With every diner alone the likelihood has no maximum: alpha is infinite.")
    # alpha = 1/n expects fewer than 2 tables, and alpha = n² more than n - 1.
    log_alpha = brentq(lambda t: expected_tables(n, np.exp(t)) - K, -np.log(n), 2 * np.log(n))
    return float(np.exp(log_alpha))


def _opening_chances(n: int, alpha: float, seated: int, limit: int) -> tuple[Floats, Floats]:
    """Each diner's chance to open a table, and to join one (which 1 - opens could round to 0)."""
    alpha = check_number(alpha, "alpha", above=0)
    n = check_count(n, "n", at_most=limit)
    present = check_count(seated, "seated") + np.arange(n, dtype=np.float64)
    return alpha / (alpha + present), present / (alpha + present)


def _check_sizes(sizes: ArrayLike) -> Floats:
    check_unmasked(sizes)
    counts = np.asarray(sizes, dtype=np.float64)
    if counts.ndim != 1:
        raise ValueError(f"sizes must list one number for each table, not be {counts.ndim}-D.")
    valid = np.isfinite(counts) & (counts >= 1) & (counts == np.floor(counts))
    if not valid.all():
        raise ValueError(f"sizes must be whole numbers of at least 1, not {counts[~valid][0]:g}.")
    return counts
