"""Locality-sensitive hashing: finding similar pairs without looking at every pair."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from mlnotes.core import Floats, Ints, check_count, check_floats, check_number
from mlnotes.text.min_hashing import EMPTY, check_hashes, minhash
from mlnotes.text.shingling import as_set, jaccard

__all__ = [
    "NearDuplicates",
    "band_buckets",
    "candidate_pairs",
    "candidate_probability",
    "choose_bands",
    "near_duplicates",
]

MOST_COLLISIONS = 2 * 10**7  # pairs that share a bucket, added up over the bands
HASHES = 128
MISS_RATE = 0.01


class NearDuplicates(NamedTuple):
    pairs: Ints  # (m, 2): positions i < j, in order
    similarities: Floats  # (m,): the exact Jaccard index of each pair
    compared: int  # the number of pairs that were looked at


def candidate_probability(J: ArrayLike, bands: int, rows: int) -> Floats:
    """The chance that two sets with Jaccard index J agree on the whole of some band.

    >>> candidate_probability([0.5, 1], bands=2, rows=2)
    array([0.4375, 1.    ])
    """
    J = check_floats(J, "J", at_least=0, at_most=1)
    b, r = check_count(bands, "bands", at_least=1), check_count(rows, "rows", at_least=1)
    with np.errstate(divide="ignore"):  # 1 - (1 - J**r)**b, without losing a tiny J**r
        return -np.expm1(b * np.log1p(-(J**r)))


def band_buckets(signatures: NDArray, bands: int, rows: int) -> Ints:
    """Each signature's bucket in each band, (bands, n). No two bands share a bucket.

    >>> band_buckets(np.array([[1, 2], [1, 9]]), bands=2, rows=1).tolist()
    [[0, 0], [2, 3]]
    """
    n = len(signatures)
    buckets = np.empty((bands, n), dtype=np.intp)
    for t in range(bands):
        band = np.ascontiguousarray(signatures[:, t * rows : (t + 1) * rows])
        keys = band.view(f"V{rows * band.itemsize}").ravel()  # r numbers as one run of bytes
        buckets[t] = t * n + np.unique(keys, return_inverse=True)[1]
    return buckets


def candidate_pairs(signatures: ArrayLike, bands: int, rows: int) -> Ints:
    """The pairs i < j that share a bucket, (m, 2), in order. Empty sets are in no pair.

    It refuses if the buckets hold more than 20 million pairs in all.

    >>> candidate_pairs([[1, 2, 3, 4], [1, 9, 3, 9], [9, 9, 3, 4]], bands=2, rows=2)
    array([[0, 2]])
    """
    signatures = check_hashes(signatures, "signatures", 2)
    bands, rows = check_count(bands, "bands", at_least=1), check_count(rows, "rows", at_least=1)
    if bands * rows > signatures.shape[1]:
        raise ValueError(f"{bands} bands of {rows} rows need {bands * rows} hashes a signature.")
    filled = np.flatnonzero((signatures != EMPTY).any(axis=1))
    buckets = band_buckets(signatures[filled], bands, rows).T.ravel()
    sizes = np.bincount(buckets)
    if sizes @ (sizes - 1) // 2 > MOST_COLLISIONS:
        raise ValueError(
            f"The buckets hold more than {MOST_COLLISIONS:,} pairs. Remove exact duplicates "
            "first, or ask for a closer likeness (more rows, or a higher threshold)."
        )
    shared = sizes[buckets] > 1
    ends = np.append(0, shared.reshape(-1, bands).sum(axis=1).cumsum())
    member = sparse.csr_array(
        (shared[shared], buckets[shared], ends), shape=(len(filled), len(sizes))
    )
    together = member @ member.T
    together.sort_indices()
    i, j = np.repeat(filled, np.diff(together.indptr)), filled[together.indices]
    return np.column_stack([i[i < j], j[i < j]])


def choose_bands(threshold: float) -> tuple[int, int]:
    """Bands and rows from 128 hashes: the most rows that miss at most 1% at the threshold.

    >>> choose_bands(0.5), choose_bands(0.8)
    ((42, 3), (21, 6))
    """
    threshold = check_number(threshold, "threshold", at_least=0.05, at_most=1)
    return next(
        (HASHES // rows, rows)
        for rows in range(HASHES, 0, -1)
        if candidate_probability(threshold, HASHES // rows, rows) >= 1 - MISS_RATE
    )


def near_duplicates(
    sets: Iterable[Iterable[str]], threshold: float = 0.5, seed: int = 0
) -> NearDuplicates:
    """The pairs of sets whose Jaccard index is at least `threshold`.

    Every pair returned is right. A pair at the threshold is missed with a chance of at most 1%,
    and a closer one less often. The limit on the work is that of `candidate_pairs`.

    >>> found = near_duplicates([{"a", "b", "c"}, {"x", "y"}, {"a", "b", "c", "d"}])
    >>> found.pairs, found.similarities
    (array([[0, 2]]), array([0.75]))
    """
    bands, rows = choose_bands(threshold)
    members = [as_set(items) for items in sets]
    pairs = candidate_pairs(minhash(members, bands * rows, seed), bands, rows)
    J = np.array([jaccard(members[i], members[j]) for i, j in pairs])
    close = threshold <= J
    return NearDuplicates(pairs[close], J[close], len(pairs))
