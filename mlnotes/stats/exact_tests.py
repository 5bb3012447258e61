"""Exact tests on counts: list every outcome, and add up those no likelier than the one seen."""

import math
from itertools import chain, combinations

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from mlnotes.core import Floats, Ints, check_count
from mlnotes.stats.cells import check_cells, check_null
from mlnotes.stats.mean_tests import check_alternative
from mlnotes.stats.result import Significance

__all__ = ["count_vectors", "fisher_exact", "multinomial_test"]

MAX_CELLS = 10_000_000  # over all the outcomes listed
TIE = 1e-7  # log-probabilities this close are equal but for rounding


def count_vectors(n: int, K: int) -> Ints:
    """Every way to share n observations among K cells, one in each row.

    The limit is ten million entries in all, which also bounds the exact tests.

    >>> count_vectors(2, 2).tolist()
    [[0, 2], [1, 1], [2, 0]]
    """
    n, K = check_count(n, "n", at_least=1), check_count(K, "K", at_least=2)
    _check_size(max(n, K) * K)  # a lower bound, since the exact count can itself be slow
    _check_size(math.comb(n + K - 1, K - 1) * K)
    # Put K - 1 walls among n + K - 1 places. The runs of places between them are the counts.
    places = chain.from_iterable(combinations(range(n + K - 1), K - 1))
    walls = np.fromiter(places, dtype=np.int64).reshape(-1, K - 1)
    counts = np.full((len(walls), K), n + K - 1)  # where each run ends
    counts[:, :-1] = walls
    counts[:, 1:] -= walls + 1  # less where it starts
    return counts


def multinomial_test(f_obs: ArrayLike, p: ArrayLike | None = None) -> Significance:
    """The exact test of the cell probabilities `p`, which are equal by default.

    The statistic is the probability of the observed counts.

    >>> round(multinomial_test([9, 1]).pvalue * 1024)
    22
    """
    counts, p = check_null(f_obs, p, "p")
    n = int(counts.sum())
    outcomes = np.concatenate([[counts], count_vectors(n, len(p))])
    log_p = gammaln(n + 1) + outcomes @ np.log(p) - gammaln(outcomes + 1).sum(axis=1)
    seen, others = log_p[0], log_p[1:]
    return Significance(math.exp(seen), _share(others, others <= seen + TIE))


def fisher_exact(table: ArrayLike, alternative: str = "two-sided") -> Significance:
    """Fisher's test of independence in the table [[a, b], [c, d]].

    The statistic is the odds ratio ad / bc. "greater" looks for one above 1, and "less" below.

    >>> round(fisher_exact([[3, 1], [1, 3]], "greater").pvalue * 70)
    17
    """
    check_alternative(alternative)
    cells = check_cells(table, "table", ndim=2)
    if cells.shape != (2, 2):
        raise ValueError(f"table must be 2 by 2, not {cells.shape}. Use chi2_contingency.")
    a, b, c, d = cells.ravel().tolist()
    _check_size(4 * (min(a, d) + min(b, c) + 1))

    # The tables with these margins are [[a + s, b - s], [c - s, d + s]].
    shift = np.arange(-min(a, d), min(b, c) + 1)
    s = shift[:-1]
    next_over_this = (b - s) * (c - s) / ((a + s + 1) * (d + s + 1))
    log_p = np.concatenate([[0], np.log(next_over_this).cumsum()])  # up to a constant
    extreme = {
        "two-sided": log_p <= log_p[shift == 0] + TIE,
        "greater": shift >= 0,
        "less": shift <= 0,
    }
    odds_ratio = a * d / (b * c) if b * c else math.inf
    return Significance(odds_ratio, _share(log_p, extreme[alternative]))


def _share(log_p: Floats, chosen: np.ndarray) -> float:
    """The chosen outcomes' share of the total probability."""
    weights = np.exp(log_p - log_p.max())
    return min(float(weights[chosen].sum() / weights.sum()), 1.0)


def _check_size(cells: float) -> None:
    if cells > MAX_CELLS:
        raise ValueError(
            f"There are too many outcomes to list: they hold over {MAX_CELLS:,} cells. Use a "
            "chi-square test if the expected counts are large, or else simulate the null."
        )
