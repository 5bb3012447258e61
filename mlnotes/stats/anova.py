"""The F test of nested linear models, and one-way analysis of variance."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import fdtrc

from mlnotes.core import check_count, check_floats, check_number
from mlnotes.stats.result import Significance

__all__ = ["anova_table", "f_oneway", "f_test"]


class Anova(NamedTuple):
    ss_between: float
    ss_within: float
    dof_between: int
    dof_within: int


def f_test(extra_ss: float, rss: float, extra_dof: int, residual_dof: int) -> Significance:
    """Test `extra_dof` parameters that cut the residual sum of squares by `extra_ss`, to `rss`.

    >>> f_test(extra_ss=12, rss=20, extra_dof=2, residual_dof=10).statistic
    3.0
    """
    q = check_count(extra_dof, "extra_dof", at_least=1)
    dof = check_count(residual_dof, "residual_dof", at_least=1)
    gain = check_number(extra_ss, "extra_ss", at_least=0) / q
    noise = check_number(rss, "rss", above=0) / dof
    return Significance(gain / noise, float(fdtrc(q, dof, gain / noise)))


def anova_table(*samples: ArrayLike) -> Anova:
    """Split the squared deviations from the grand mean into those between and within groups.

    >>> anova_table([1, 3], [5, 7])
    Anova(ss_between=16.0, ss_within=4.0, dof_between=1, dof_within=2)
    """
    if len(samples) < 2:
        raise ValueError("Give at least two groups, each as an argument of its own.")
    groups = [check_floats(y, f"group {k}", ndim=1) for k, y in enumerate(samples, start=1)]
    pooled = check_floats(np.concatenate(groups), "the groups", above=-1e140, below=1e140)
    K, n = len(groups), len(pooled)
    sizes, means, within = np.array([len(y) for y in groups]), np.empty(K), 0.0
    for k, y in enumerate(groups):
        # Measuring from an observation removes an offset before it can cost any digits.
        shifted = y - y[0]
        shift = shifted.sum() / len(y)
        means[k] = (y[0] - pooled[0]) + shift
        within += (shifted - shift) @ (shifted - shift)
    between = sizes @ (means - sizes @ means / n) ** 2
    return Anova(float(between), float(within), K - 1, n - K)


def f_oneway(*samples: ArrayLike) -> Significance:
    """Test whether groups with a common variance share one mean.

    >>> f_oneway([1, 3], [5, 7]).statistic
    8.0
    """
    table = anova_table(*samples)
    if table.ss_within < 1e-290:
        raise ValueError(
            "There is no variation within the groups to estimate the noise from: "
            "each is constant, or the units are too small to square."
        )
    return f_test(*table)
