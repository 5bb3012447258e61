"""z and t tests: how many standard errors does an estimate lie from the null's value?

Each test takes a sample as a vector, or a table with a separate sample in each column.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from mlnotes.core import EPSILON, Floats, check_floats, check_number, same_labels
from mlnotes.stats.moments import mean_and_std, scaled_moments
from mlnotes.stats.result import Interval

__all__ = ["MeanTest", "ttest_1samp", "ttest_ind", "ttest_rel", "ztest_1samp", "ztest_ind"]

Alternative: TypeAlias = Literal["two-sided", "less", "greater"]
Numbers: TypeAlias = float | Floats  # one for each column


@dataclass(frozen=True)
class MeanTest:
    """The outcome of a z or t test. It unpacks as `statistic, pvalue`, as SciPy's results do.

    `estimate` is the mean, or the difference of two means. Given tables, a test compares their
    columns one by one, and each number becomes an array.
    """

    statistic: Numbers
    pvalue: Numbers
    df: Numbers  # infinite for a z test
    estimate: Numbers
    standard_error: Numbers
    alternative: Alternative

    def __iter__(self) -> Iterator[Numbers]:
        return iter((self.statistic, self.pvalue))

    def __getitem__(self, position: int) -> Numbers:
        return tuple(self)[position]

    def confidence_interval(self, confidence_level: float = 0.95) -> Interval[Numbers]:
        """The values that the test would not reject. One end is infinite if it is one-sided."""
        alpha = 1 - check_number(confidence_level, "confidence_level", above=0, below=1)
        margin = critical_value(self.df, alpha, self.alternative) * self.standard_error
        return Interval(
            self.estimate - (np.inf if self.alternative == "less" else margin),
            self.estimate + (np.inf if self.alternative == "greater" else margin),
        )


def compare(
    estimate: Numbers, null: float, se: Numbers, df: Numbers, alternative: Alternative
) -> MeanTest:
    """Refer (estimate - null) / se to Student's t, whose distribution function is `stdtr`."""
    check_alternative(alternative)
    t = (estimate - null) / se
    if alternative == "two-sided":
        pvalue = 2 * stdtr(df, -np.abs(t))
    else:
        pvalue = stdtr(df, t if alternative == "less" else -t)
    return MeanTest(t, pvalue, df, estimate, se, alternative)


def ttest_1samp(
    a: ArrayLike, popmean: float, *, alternative: Alternative = "two-sided"
) -> MeanTest:
    """Test whether `a` comes from a population with the mean `popmean`.

    >>> print(ttest_1samp([1, 3], popmean=0).statistic.round(9))
    2.0
    """
    n, mean, s = summarize(check_sample(a, "a"))
    check_spread(s, "The values of a")
    return compare(mean, check_number(popmean, "popmean"), s / np.sqrt(n), n - 1, alternative)


def ttest_rel(a: ArrayLike, b: ArrayLike, *, alternative: Alternative = "two-sided") -> MeanTest:
    """The paired test: a one-sample test of whether a - b has mean zero.

    >>> print(f"{ttest_rel([3, 5, 9], [2, 3, 6]).pvalue:.4f}")
    0.0742
    """
    x, y = check_samples(a, b)
    if len(x) != len(y):
        raise ValueError(f"Paired samples must be equally long, not {len(x)} and {len(y)}.")
    if not same_labels(a, b, axis=0):
        raise ValueError("a and b must share an index that names the pairs, or be plain arrays.")
    n, mean, s = summarize(check_floats(x - y, "a - b"))
    check_spread(s, "The differences", rounding=EPSILON * (abs(x) + abs(y)).max(axis=0))
    return compare(mean, 0, s / np.sqrt(n), n - 1, alternative)


def ttest_ind(
    a: ArrayLike,
    b: ArrayLike,
    *,
    equal_var: bool = True,
    alternative: Alternative = "two-sided",
) -> MeanTest:
    """Test whether two independent samples come from populations with the same mean.

    As in SciPy, the variances are pooled unless `equal_var=False` asks for Welch's test.

    >>> print(ttest_ind([5, 7], [1, 3]).pvalue.round(4))
    0.1056
    """
    difference, n1, s1, n2, s2 = contrast(a, b)
    if equal_var:
        se = pooled_sd(n1, s1, n2, s2) * np.sqrt(1 / n1 + 1 / n2)
        return compare(difference, 0, se, n1 + n2 - 2, alternative)
    se1, se2 = s1 / np.sqrt(n1), s2 / np.sqrt(n2)
    se = np.hypot(se1, se2)
    df = 1 / ((se1 / se) ** 4 / (n1 - 1) + (se2 / se) ** 4 / (n2 - 1))
    return compare(difference, 0, se, df, alternative)


def ztest_1samp(
    a: ArrayLike, popmean: float, sigma: float, *, alternative: Alternative = "two-sided"
) -> MeanTest:
    """Test the mean of a population whose standard deviation `sigma` is known, not estimated.

    >>> print(ztest_1samp([1, 2, 4, 5], popmean=1, sigma=2).pvalue.round(4))
    0.0455
    """
    x = check_sample(a, "a", least=1)
    se = check_number(sigma, "sigma", above=0) / np.sqrt(len(x))
    mean, _ = mean_and_std(x)
    return compare(mean, check_number(popmean, "popmean"), se, np.inf, alternative)


def ztest_ind(
    a: ArrayLike,
    b: ArrayLike,
    sigma_a: float,
    sigma_b: float,
    *,
    alternative: Alternative = "two-sided",
) -> MeanTest:
    """Compare the means of independent samples whose standard deviations are known.

    >>> print(ztest_ind([12], [2], sigma_a=3, sigma_b=4).statistic)
    2.0
    """
    x, y = check_samples(a, b, least=1)
    se1 = check_number(sigma_a, "sigma_a", above=0) / np.sqrt(len(x))
    se2 = check_number(sigma_b, "sigma_b", above=0) / np.sqrt(len(y))
    return compare(mean_difference(x, y), 0, np.hypot(se1, se2), np.inf, alternative)


def critical_value(df: Numbers, alpha: Numbers, alternative: Alternative) -> Numbers:
    """How far from zero t must lie, in a direction that counts, to be rejected at level alpha."""
    check_alternative(alternative)
    critical: Numbers = -stdtrit(df, alpha / 2 if alternative == "two-sided" else alpha)
    return critical


def summarize(x: Floats) -> tuple[int, Numbers, Numbers]:
    """The size, mean and standard deviation (with the divisor n - 1) of a sample."""
    unit, mean, _, s, _ = scaled_moments(x, ddof=1)
    real = s > EPSILON * abs(mean)  # a spread of mere rounding error is none
    return len(x), unit * mean, unit * s * real


def contrast(a: ArrayLike, b: ArrayLike) -> tuple[Numbers, int, Numbers, int, Numbers]:
    """The difference of two means, then the size and standard deviation of each sample."""
    x, y = check_samples(a, b)
    (n1, _, s1), (n2, _, s2) = summarize(x), summarize(y)
    check_spread(s1 + s2, "Within each sample, the values")
    return mean_difference(x, y), n1, s1, n2, s2


def mean_difference(x: Floats, y: Floats) -> Numbers:
    """Measured from one of the values, so that a shared offset costs no digits."""
    difference: Numbers = (x - x[0]).sum(axis=0) / len(x) - (y - x[0]).sum(axis=0) / len(y)
    return difference


def pooled_sd(n1: int, s1: Numbers, n2: int, s2: Numbers) -> Numbers:
    """The root of the mean of two variances, weighted by their degrees of freedom."""
    sd: Numbers = np.hypot(math.sqrt(n1 - 1) * s1, math.sqrt(n2 - 1) * s2) / math.sqrt(n1 + n2 - 2)
    return sd


def check_sample(values: ArrayLike, name: str, least: int = 2) -> Floats:
    x = check_floats(values, name)
    if x.ndim not in (1, 2) or len(x) < least:
        raise ValueError(
            f"{name} must be a vector or table with at least {least} row(s), "
            f"not of the shape {x.shape}."
        )
    return x[:, 0] if x.shape[1:] == (1,) else x


def check_samples(a: ArrayLike, b: ArrayLike, least: int = 2) -> tuple[Floats, Floats]:
    x, y = check_sample(a, "a", least), check_sample(b, "b", least)
    if x.shape[1:] != y.shape[1:] or (x.ndim == 2 and not same_labels(a, b, axis=1)):
        raise ValueError("a and b must have the same columns, in the same order.")
    return x, y


def check_spread(s: Numbers, subject: str, rounding: Numbers = 0) -> None:
    if np.count_nonzero(s <= rounding):
        raise ValueError(f"{subject} are all equal, so there is no spread to measure against.")


def check_alternative(alternative: str) -> None:
    if alternative not in ("two-sided", "less", "greater"):
        raise ValueError(
            f"alternative must be 'two-sided', 'less' or 'greater', not {alternative!r}."
        )
