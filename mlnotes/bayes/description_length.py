"""A two-part code for a string of bits: a Markov chain, then the string with the chain's help."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.core import Floats, check_count, check_floats

__all__ = ["TwoPartCode", "context_counts", "two_part_code"]

MAX_ORDER, MAX_PRECISION = 7, 8
HEADER = 6  # three bits name one of eight orders, and three one of eight precisions


class TwoPartCode(NamedTuple):
    chances: Floats  # (2 ** order,): the chance of a 1 after each context
    hypothesis_bits: float
    data_bits: float

    @property
    def length(self) -> float:
        return self.hypothesis_bits + self.data_bits


def context_counts(bits: ArrayLike, order: int) -> Floats:
    """How many 0s and 1s follow each context of `order` bits, with zeros before the first.

    Row c is the context that spells c in binary, with its latest bit last.

    The greatest order is 7.

    >>> context_counts([1, 1, 0, 1], order=1)
    array([[0., 2.],
           [1., 1.]])
    """
    x = check_floats(bits, "bits", ndim=1)
    if np.any((x != 0) & (x != 1)):
        raise ValueError("bits must hold only 0 and 1.")
    m = check_count(order, "order", at_most=MAX_ORDER)
    windows = np.convolve(x, 2.0 ** np.arange(m + 1))[: len(x)].astype(np.intp)
    return np.bincount(windows, minlength=2 ** (m + 1)).reshape(-1, 2).astype(float)


def two_part_code(bits: ArrayLike, order: int) -> TwoPartCode:
    """The shortest message among the chains of this order.

    >>> code = two_part_code([0, 1] * 50, order=1)
    >>> print(code.hypothesis_bits, round(code.data_bits, 1))
    14 9.5
    """
    counts = context_counts(bits, order)
    codes = []
    for b in range(1, MAX_PRECISION + 1):
        grid = (np.arange(2**b) + 0.5) / 2**b  # the chances that b bits can name
        costs = counts @ -np.log2([1 - grid, grid])  # of each context's data, at each chance
        chances, data_bits = grid[costs.argmin(axis=1)], float(costs.min(axis=1).sum())
        codes.append(TwoPartCode(chances, HEADER + b * len(counts), data_bits))
    return min(codes, key=lambda code: code.length)
