"""The power tower x^(x^(x^...)), level by level and in the limit."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number

__all__ = ["power_tower", "tower_limit"]

# Widened by rounding error, so that any way of computing the two ends is accepted.
LOWEST_BASE = math.exp(-math.e) * (1 - 1e-15)
HIGHEST_BASE = math.exp(1 / math.e) * (1 + 1e-15)


def power_tower(base: float) -> Iterator[float]:
    """Yield 1, x, x^x, x^(x^x), ..., ending with inf if a float overflows.

    >>> list(power_tower(2))
    [1.0, 2.0, 4.0, 16.0, 65536.0, inf]
    """
    x, y = check_number(base, "base", above=0), 1.0
    try:
        while True:
            yield y
            y = x**y
    except OverflowError:
        yield math.inf


def tower_limit(base: ArrayLike) -> Floats | float:
    """The value of the infinite tower on each base, by Newton's method.

    The error is near rounding, except close to e^(1/e). There the last digit
    of the base moves the eighth of the limit, so trust only seven.

    >>> print(f"{tower_limit(2**0.5):.12f}")
    2.000000000000
    """
    log_x = np.log(_check_convergent(base))
    y = np.zeros(log_x.shape)
    while True:
        power = np.exp(y * log_x)
        descent = np.maximum(1 - power * log_x, 1e-16)  # never divide by zero
        # Only rounding can send a step backwards or beyond e.
        higher = np.minimum(y + np.maximum(power - y, 0) / descent, math.e)
        if (higher - y).max() < 1e-8:  # the next step would be about the square of this one
            return higher
        y = higher


def _check_convergent(base: ArrayLike) -> Floats:
    x = check_floats(base, "base", above=0)
    if x.min() < LOWEST_BASE:
        raise ValueError(
            f"The tower on {x.min()} has no limit: below e^-e = 0.0659880358... "
            "it alternates between two values."
        )
    if x.max() > HIGHEST_BASE:
        raise ValueError(
            f"The tower on {x.max()} has no limit: above e^(1/e) = 1.444667861... "
            "it grows without bound."
        )
    return x
