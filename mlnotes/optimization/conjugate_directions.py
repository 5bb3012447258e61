"""The conjugate gradient method, for a positive definite quadratic with no constraints."""

import warnings
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from mlnotes.core import Floats, check_same_order
from mlnotes.optimization.descent import DescentState
from mlnotes.optimization.quadratic_program import check_quadratic, check_start

__all__ = ["conjugate_gradient"]

STEPS_PER_VARIABLE = 100  # one would do, but for rounding
TOLERANCE = 1e-14  # for each entry of the gradient, as a share of the size of its terms


def conjugate_gradient(
    Q: ArrayLike, c: ArrayLike, x: ArrayLike | None = None
) -> Iterator[DescentState]:
    """Minimize x @ Q @ x / 2 + c @ x from x (or zero), along directions that undo no earlier step.

    >>> [state.x.round(3).tolist() for state in conjugate_gradient([[1, 0], [0, 3]], [-3, -3])]
    [[0.0, 0.0], [1.5, 1.5], [3.0, 1.0]]
    """
    check_same_order(Q, c, x, axis=-1)
    Q, c = check_quadratic(Q, c)
    x = np.zeros_like(c) if x is None else check_start(x, c)
    _check_definite(Q)
    roots = np.sqrt(Q.diagonal())  # |Q[i, j]| <= roots[i] * roots[j]
    from_x, from_c = TOLERANCE * roots, TOLERANCE * np.abs(c)  # rounding in g
    g = Q @ x + c
    p, squared, reach = -g, g @ g, 0.0
    for _ in range(STEPS_PER_VARIABLE * len(c)):
        yield DescentState(x, float(x @ (g + c)) / 2, g)
        reach = max(reach, float(roots @ np.abs(x)))
        if np.count_nonzero(np.abs(g) <= from_x * reach + from_c) == len(g):
            if reach <= 1000 * roots @ np.abs(x) or not c.any():
                return
            g = Q @ x + c  # we came from afar, with rounding errors to match, so start afresh
            p, squared, reach = -g, g @ g, 0.0
            continue
        Qp = Q @ p
        rate = squared / (p @ Qp)
        x, g = x + rate * p, g + rate * Qp
        before, squared = squared, g @ g
        p = squared / before * p - g
    warnings.warn("Q is too ill-conditioned to reach the minimum.", RuntimeWarning, stacklevel=2)


def _check_definite(Q: Floats) -> None:
    """Large-scale codes take this on trust, and so can mistake a saddle for a minimum."""
    _, failed = lapack.dpotrf(Q - np.diag(TOLERANCE * Q.diagonal()), lower=True)  # Cholesky
    if failed:
        raise ValueError("Q is not positive definite: some direction is flat or falls.")
