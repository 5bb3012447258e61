"""Fingerprints of 64 bits, which differ in few places when two documents are alike."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from mlnotes.core import Floats, check_count, check_floats
from mlnotes.text.shingling import hash_items

__all__ = ["hamming", "simhash", "simhash_votes"]

BITS = 64


def simhash_votes(features: Iterable[str] | Mapping[str, float], seed: int = 0) -> Floats:
    """The total vote on each bit. Give strings, which vote each time they occur, or weights.

    >>> abs(simhash_votes({"tax": 3, "war": 1})).max().item()
    4.0
    """
    hashes = hash_items(features, seed)
    bits = (hashes[:, None] >> np.arange(BITS, dtype=np.uint64)) & 1
    signs = np.where(bits, 1.0, -1.0)
    if isinstance(features, Mapping) and features:
        weights = check_floats(list(features.values()), "weights", ndim=1)
        # An exact sum, so that the order of the features cannot break a tie.
        return np.array([math.fsum(weights * column) for column in signs.T])
    return signs.sum(axis=0)


def simhash(features: Iterable[str] | Mapping[str, float], seed: int = 0) -> int:
    """Bit j is 1 if its vote is above zero. So an empty document has the fingerprint 0.

    >>> simhash(["tax", "tax", "war"]) == simhash({"tax": 1})
    True
    """
    return sum(1 << j for j, vote in enumerate(simhash_votes(features, seed)) if vote > 0)


def hamming(first: int, second: int) -> int:
    """The number of bits in which two fingerprints differ.

    >>> hamming(0b1011, 0b0010)
    2
    """
    if not all(isinstance(value, int | np.integer) for value in (first, second)):
        raise ValueError("Fingerprints must be integers: a float cannot hold 64 bits.")
    return (check_count(first, "first") ^ check_count(second, "second")).bit_count()
