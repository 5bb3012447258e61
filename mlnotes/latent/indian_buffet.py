"""The Indian buffet process: a random binary matrix with no fixed number of columns."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlnotes.core import Ints, Seed, check_number
from mlnotes.latent.chinese_restaurant import expected_tables

__all__ = ["Buffet", "expected_dishes", "feature_matrix", "serve_customers"]

MAX_ALPHA = 1_000_000  # every plate holds about alpha dishes


class Buffet(NamedTuple):
    counts: Ints  # (K,) customers who have taken each dish, in order of first tasting
    plate: NDArray[np.bool_] | None  # (K,) the latest customer's dishes; None before the first


def serve_customers(alpha: float, seed: Seed = None) -> Iterator[Buffet]:
    """The untouched buffet, then the buffet after each customer, without end.

    >>> from mlnotes.core import take
    >>> first = take(serve_customers(alpha=3, seed=0), 1)[-1]
    >>> bool(first.plate.all())  # every dish so far is on the first plate
    True
    """
    alpha = check_number(alpha, "alpha", above=0, at_most=MAX_ALPHA)
    rng = np.random.default_rng(seed)
    m = np.zeros(0, dtype=np.intp)
    yield Buffet(m, None)
    for i in count(1):
        old = rng.random(len(m)) < m / i
        new = np.ones(rng.poisson(alpha / i), dtype=bool)
        m = np.append(m + old, new)
        yield Buffet(m, np.append(old, new))


def feature_matrix(states: Sequence[Buffet]) -> NDArray[np.bool_]:
    """The matrix Z of a finite run, with a row for each customer and a column for each dish.

    >>> from mlnotes.core import take
    >>> from mlnotes.latent import serve_customers
    >>> len(feature_matrix(take(serve_customers(alpha=3, seed=0), 5)))
    5
    """
    if isinstance(states, Iterator):
        raise TypeError("A buffet never ends: pass a list, such as take(serve_customers(2), 10).")
    plates = [state.plate for state in states if state.plate is not None]
    Z = np.zeros((len(plates), max(map(len, plates), default=0)), dtype=bool)
    for row, plate in zip(Z, plates, strict=True):
        row[: len(plate)] = plate
    return Z


def expected_dishes(n: int, alpha: float) -> float:
    """The mean of the Poisson number of dishes that n customers try: alpha (1 + 1/2 + ... + 1/n).

    >>> expected_dishes(2, alpha=4)
    6.0
    """
    harmonic_number = expected_tables(n, alpha=1)
    return check_number(alpha, "alpha", above=0) * harmonic_number
