"""Tikhonov regularization: least squares with any quadratic penalty."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats, check_same_order
from mlnotes.regression.linear_model import check_data

__all__ = ["difference_matrix", "tikhonov"]

MAX_POINTS = 5000  # a dense difference matrix of this size takes 200 MB
MAX_ORDER = 50  # not far past it, the entries are too large to hold exactly


def tikhonov(X: ArrayLike, y: ArrayLike, Gamma: ArrayLike) -> Floats:
    """The one w that minimizes ||y - X w||² + ||Gamma w||².

    >>> tikhonov([[1], [0]], [3, 0], Gamma=[[2]]).round(3)
    array([0.6])
    """
    check_same_order(X, Gamma, axis=-1)
    X, y = check_data(X, y)
    penalty = check_floats(Gamma, "Gamma", ndim=2)
    d = X.shape[1]
    if penalty.shape[1] != d:
        raise ValueError(f"Gamma has {penalty.shape[1]} columns, but X has {d}.")

    # Each row of Gamma is an extra observation whose response is zero.
    stacked = np.vstack([penalty, X])
    target = np.concatenate([np.zeros(len(penalty)), y])
    lengths = np.linalg.norm(stacked, axis=0)
    lengths[lengths == 0] = 1
    scaled_w, _, rank, _ = np.linalg.lstsq(stacked / lengths, target)
    if rank < d:
        raise ValueError(
            "The solution is not unique: to within rounding, "
            "X and Gamma both send some non-zero w to zero."
        )
    return scaled_w / lengths


def difference_matrix(d: int, order: int = 1) -> Floats:
    """The (d - order, d) matrix that takes a sequence to its differences of that order.

    d may be at most 5,000, and the order at most 50.

    >>> difference_matrix(4, order=2)
    array([[ 1., -2.,  1.,  0.],
           [ 0.,  1., -2.,  1.]])
    """
    d = check_count(d, "d", at_least=1, at_most=MAX_POINTS)
    order = check_count(order, "order", at_most=min(d - 1, MAX_ORDER))
    return np.diff(np.eye(d), n=order, axis=0)
