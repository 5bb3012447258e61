"""Effect size, and the power of a t test on normal data.

`effect` is in standard deviations. With `groups=2` the test is the pooled one and `n` is the size
of each group. With `groups=1` it is the one-sample test, or the paired test on `n` differences.
"""

from bisect import bisect_left
from functools import cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import nctdtr, ndtri

from mlnotes.core import check_count, check_floats, check_number
from mlnotes.stats.mean_tests import Alternative, Numbers, contrast, critical_value, pooled_sd

__all__ = ["cohens_d", "least_effect", "least_n", "ttest_power"]

LARGEST_N = 2**40
LARGEST_SHIFT = 1e4  # in standard errors; past this, only a chance of 0 or 1 is reported


def cohens_d(a: ArrayLike, b: ArrayLike) -> Numbers:
    """The mean of `a` less the mean of `b`, in pooled standard deviations.

    >>> print(cohens_d([2, 4, 6], [1, 3, 5]))
    0.5
    """
    difference, n1, s1, n2, s2 = contrast(a, b)
    return difference / pooled_sd(n1, s1, n2, s2)


def ttest_power(
    effect: ArrayLike,
    n: ArrayLike,
    alpha: float = 0.05,
    *,
    groups: int = 2,
    alternative: Alternative = "two-sided",
) -> Numbers:
    """The chance that the test rejects at level `alpha`. `effect` and `n` may be arrays.

    `effect` is in standard deviations, and `n` is the size of each of the 1 or 2 `groups`.

    >>> print(ttest_power(effect=0.5, n=64).round(3))
    0.801
    """
    delta, size = check_floats(effect, "effect"), check_floats(n, "n", at_least=2)
    groups = check_count(groups, "groups", at_least=1, at_most=2)
    df, shift = groups * (size - 1), delta * np.sqrt(size / groups)
    c = critical_value(df, check_number(alpha, "alpha", above=0, below=1), alternative)
    above = 0 if alternative == "less" else upper_tail(c, df, shift)
    below = 0 if alternative == "greater" else upper_tail(c, df, -shift)
    return above + below


def upper_tail(c: Numbers, df: Numbers, shift: Numbers) -> Numbers:
    """The chance that a noncentral t variable exceeds c."""
    held = np.minimum(np.maximum(shift, -LARGEST_SHIFT), LARGEST_SHIFT)
    chance: Numbers = nctdtr(df, -held, -c)
    if np.count_nonzero(chance != chance):  # NaN, as nctdtr can give in the far tail
        from scipy.stats import nct  # slow to import and to call

        chance = nct.sf(c, df, held)
    beyond = held != shift
    if np.count_nonzero(beyond) and np.any(beyond & (np.abs(chance - (shift > 0)) > 1e-12)):
        raise ValueError(f"The effect is over {LARGEST_SHIFT:g} standard errors: too extreme.")
    return chance


def least_n(
    effect: float,
    power: float = 0.8,
    alpha: float = 0.05,
    *,
    groups: int = 2,
    alternative: Alternative = "two-sided",
) -> int:
    """The smallest whole n, from 2 to about 10^12, that gives at least this power.

    The arguments are those of `ttest_power`, so n is the size of each group.

    >>> least_n(0.5)
    64
    """
    check_target(power, alpha)
    check_number(effect, "effect")
    if effect == 0 or alternative == ("less" if effect > 0 else "greater"):
        raise ValueError(f"No n lets a {alternative!r} test detect an effect of {effect}.")

    @cache
    def enough(n: int) -> bool:
        return bool(ttest_power(effect, n, alpha, groups=groups, alternative=alternative) >= power)

    # The z test's answer is close. Search outwards from it, in strides that double.
    shift = float(critical_value(np.inf, alpha, alternative) + ndtri(power))
    guess = check_count(groups, "groups") * min(shift / abs(effect), LARGEST_N) ** 2
    low = max(int(min(guess, LARGEST_N)), 1)
    high, stride = low + 2, 2
    while not enough(high):
        if high > LARGEST_N:
            raise ValueError(f"An effect of {effect} needs an n of more than {LARGEST_N:.1e}.")
        low, high, stride = high, high + stride, 2 * stride
    while low > 1 and enough(low):
        low, high, stride = max(low - stride, 1), low, 2 * stride
    return bisect_left(range(high), True, lo=low + 1, key=enough)


def least_effect(
    n: int,
    power: float = 0.8,
    alpha: float = 0.05,
    *,
    groups: int = 2,
    alternative: Alternative = "two-sided",
) -> float:
    """The effect nearest to zero that is detected with this power; negative for "less".

    >>> round(least_effect(64), 3)
    0.499
    """
    from scipy.optimize import brentq

    check_target(power, alpha)
    unit = (-1 if alternative == "less" else 1) / check_number(n, "n", at_least=2) ** 0.5

    @cache
    def surplus(units: float) -> Numbers:
        return ttest_power(units * unit, n, alpha, groups=groups, alternative=alternative) - power

    high = 4.0
    while surplus(high) < 0:
        high *= 2
    return float(unit * brentq(surplus, 0, high))


def check_target(power: float, alpha: float) -> None:
    if check_number(power, "power", below=1) <= check_number(alpha, "alpha", above=0, below=1):
        raise ValueError(f"power must be above alpha, which no effect at all achieves: {power}.")
