"""Short summaries of sets, from which their Jaccard index can be estimated."""

from collections.abc import Iterable
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlnotes.core import Ints, check_count, check_unmasked
from mlnotes.text.shingling import as_set, hash_items

__all__ = ["bottom_k", "bottom_k_estimate", "minhash", "minhash_estimate", "smallest_hashes"]

Hashes: TypeAlias = NDArray[np.uint32]

EMPTY = 2**32 - 1  # the largest hash, which stands in where a set has no member to offer
MOST_HASHES = 10**5
MOST_ENTRIES = 2 * 10**8  # 800 MB
BATCH = 500  # sets hashed at once: few enough to stay in the processor's cache


def smallest_hashes(x: Hashes, starts: Ints, a: Hashes, c: Hashes) -> Hashes:
    """Each set's minimum under each hash function, (n, k). Set i begins at x[starts[i]].

    >>> smallest_hashes(np.uint32([5, 2, 7]), np.array([0, 2]), np.uint32([3]), np.uint32([1]))
    array([[ 7],
           [22]], dtype=uint32)
    """
    minima = np.empty((len(a), len(starts)), dtype=np.uint32)
    for j in range(len(a)):
        shuffled = a[j] * x + c[j]  # overflow takes it modulo 2**32
        minima[j] = np.minimum.reduceat(shuffled, starts)
    return minima.T


def minhash(sets: Iterable[Iterable[str]], k: int = 128, seed: int = 0) -> Hashes:
    """A signature of k minima for each set of strings, (n, k).

    Signatures can be compared only if they were made with the same seed. The first columns do
    not depend on k, nor a row on the other sets. k may be 100,000, and n k 200 million.

    >>> minhash([{"to be", "or not"}, {"to be"}], k=8).shape
    (2, 8)
    """
    k = check_count(k, "k", at_least=1, at_most=MOST_HASHES)
    bits = hash_items((f"function {j}" for j in range(k)), seed)
    a, c = (bits >> 32 | 1).astype(np.uint32), bits.astype(np.uint32)  # odd a: a permutation
    members = [as_set(items) for items in sets]
    if len(members) * k > MOST_ENTRIES:
        raise ValueError(f"The signatures would hold over {MOST_ENTRIES:,} hashes. Lower k.")
    sizes = np.array([len(items) for items in members], dtype=np.intp)
    signatures = np.full((len(members), k), EMPTY, dtype=np.uint32)
    filled = np.flatnonzero(sizes)
    for first in range(0, len(filled), BATCH):
        rows = filled[first : first + BATCH]
        x = hash_items(chain.from_iterable(members[i] for i in rows), seed).astype(np.uint32)
        signatures[rows] = smallest_hashes(x, sizes[rows].cumsum() - sizes[rows], a, c)
    return signatures


def minhash_estimate(first: ArrayLike, second: ArrayLike) -> float:
    """The share of places at which two signatures from `minhash` agree.

    >>> minhash_estimate([7, 3, 9, 4], [7, 5, 9, 4])
    0.75
    """
    first, second = _comparable(first, second)
    return float(np.mean((first == second) & (first != EMPTY)))


def bottom_k(items: Iterable[str], k: int = 128, seed: int = 0) -> Hashes:
    """The k smallest values of one hash function, in order, padded if the set is smaller.

    >>> bottom_k({"to be", "or not", "that is"}, k=2).shape
    (2,)
    """
    k = check_count(k, "k", at_least=1, at_most=MOST_HASHES)
    smallest = np.unique(hash_items(items, seed).astype(np.uint32))[:k]
    return np.append(smallest, np.full(k - len(smallest), EMPTY, dtype=np.uint32))


def bottom_k_estimate(first: ArrayLike, second: ArrayLike) -> float:
    """The share of the union's k smallest hashes that are in both sketches.

    >>> bottom_k_estimate([1, 2, 4, 8], [1, 3, 4, 9])
    0.5
    """
    first, second = _comparable(first, second, sketches=True)
    A, B = set(first.tolist()) - {EMPTY}, set(second.tolist()) - {EMPTY}
    sample = sorted(A | B)[: len(first)]
    return len(A.intersection(B, sample)) / max(len(sample), 1)


def check_hashes(values: ArrayLike, name: str, ndim: int) -> NDArray:
    check_unmasked(values)
    hashes = np.asarray(values)
    if hashes.dtype.kind not in "iub" or hashes.ndim != ndim or hashes.shape[-1] == 0:
        raise ValueError(f"{name} must be an array of integers with {ndim} dimension(s).")
    return hashes


def _comparable(
    first: ArrayLike, second: ArrayLike, sketches: bool = False
) -> tuple[NDArray, NDArray]:
    first, second = check_hashes(first, "first", 1), check_hashes(second, "second", 1)
    if len(first) != len(second):
        raise ValueError(f"Both must have the same k, not {len(first)} and {len(second)}.")
    if sketches and any((hashes[1:] < hashes[:-1]).any() for hashes in (first, second)):
        raise ValueError("A sketch is in rising order. For signatures, use minhash_estimate.")
    return first, second
