"""Checking a gradient against the slopes of the function itself."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_floats, check_number, check_same_order

__all__ = ["central_differences", "gradient_check"]


def central_differences(f: Callable[[Floats], float], theta: ArrayLike, h: float = 1e-5) -> Floats:
    """Estimate the gradient of f by moving each parameter up and down by h.

    The default h suits a function that bends over distances of about 1.

    >>> central_differences(lambda theta: theta @ theta, [1, 2]).round(6)
    array([2., 4.])
    """
    theta, h = check_floats(theta, "theta", ndim=1), check_number(h, "h", above=0)
    slopes = np.empty(len(theta))
    for j in range(len(theta)):
        up, down = theta.copy(), theta.copy()
        up[j], down[j] = theta[j] + h, theta[j] - h
        if up[j] == down[j]:
            raise ValueError(f"h={h:g} is lost in rounding beside theta[{j}]={theta[j]:g}.")
        slopes[j] = (f(up) - f(down)) / (up[j] - down[j])
    return check_floats(slopes, "The change in f")


def gradient_check(
    f: Callable[[Floats], float], theta: ArrayLike, gradient: ArrayLike, h: float = 1e-5
) -> float:
    """The relative error, from 0 to 1, between a claimed gradient at θ and central differences.

    >>> gradient_check(lambda theta: theta @ theta, [1, 2], gradient=[2, 4]) < 1e-9
    True
    """
    check_same_order(theta, gradient)
    claimed = check_floats(gradient, "gradient", ndim=1)
    measured = central_differences(f, theta, h)
    if len(claimed) != len(measured):
        raise ValueError(f"gradient has {len(claimed)} entries but theta has {len(measured)}.")
    size = math.hypot(*claimed) + math.hypot(*measured)
    return math.dist(claimed, measured) / size if size else 0.0
