"""The Dirichlet process mixture: collapsed Gibbs sampling, and the exact answer for a few points.

A model of the clusters says only how a cluster predicts a row, given how many rows it holds and
their sum. `NormalClusters` is one. A vector X counts as one feature.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import logsumexp, softmax

from mlnotes.core import (
    Floats,
    Ints,
    Seed,
    check_floats,
    check_number,
    check_same_order,
    check_unmasked,
)

__all__ = [
    "Tables",
    "collapsed_gibbs",
    "partition_posterior",
    "predictive_density",
    "reseat_all",
    "reseating_log_weights",
    "tables_of",
]

MOST_ENUMERATED = 10  # points, which have 115,975 partitions
LARGEST = 1e80  # beyond this, a squared distance over a small variance may overflow
STANDING = -1  # the label of a point that has no table yet


class ClusterModel(Protocol):
    def log_predictive(self, x: Floats, sizes: Floats, sums: Floats) -> Floats: ...


class Tables(NamedTuple):
    """The K clusters, and last an empty one."""

    sizes: Floats  # (K + 1,)
    sums: Floats  # (K + 1, d)


def tables_of(X: Floats, labels: Ints) -> Tables:
    """Count and add the rows of each cluster 0, ..., K - 1. Rows labelled -1 are left out.

    >>> tables_of(np.array([[1.0], [2.0], [7.0]]), np.array([0, 0, 1])).sums.ravel()
    array([3., 7., 0.])
    """
    seated, K = labels != STANDING, labels.max(initial=STANDING) + 1
    sums = np.zeros((K + 1, X.shape[1]))
    np.add.at(sums, labels[seated], X[seated])
    return Tables(np.bincount(labels[seated], minlength=K + 1).astype(float), sums)


def reseating_log_weights(x: Floats, tables: Tables, model: ClusterModel, alpha: float) -> Floats:
    """Size times predictive density, in logs. The empty table has size α.

    >>> from mlnotes.latent import NormalClusters, tables_of
    >>> tables = tables_of(np.zeros((3, 1)), np.zeros(3, dtype=int))
    >>> np.exp(reseating_log_weights(np.zeros(1), tables, NormalClusters(0, 1, 1), 1)).round(2)
    array([1.07, 0.28])
    """
    popularity = tables.sizes.copy()
    popularity[-1] = alpha
    return np.log(popularity) + model.log_predictive(x, *tables)


def reseat_all(
    X: Floats, labels: Ints, model: ClusterModel, alpha: float, choose: Callable[[Floats], int]
) -> Ints:
    """One sweep: each point gets up, and sits where `choose(log_weights)` says.

    >>> from mlnotes.latent import NormalClusters
    >>> X, apart = np.array([[0.0], [0.1], [9.0]]), np.arange(3)
    >>> reseat_all(X, apart, NormalClusters(0, 10, 1), 1, choose=np.argmax)
    array([0, 0, 1])
    """
    z = labels.copy()
    tables = tables_of(X, z)
    for i, x in enumerate(X):
        old, z[i] = z[i], STANDING
        if old != STANDING:
            tables.sizes[old] -= 1
            tables.sums[old] -= x
            if tables.sizes[old] == 0:  # a cluster dies
                z[z > old] -= 1
                tables = tables_of(X, z)
        z[i] = new = choose(reseating_log_weights(x, tables, model, alpha))
        tables.sizes[new] += 1
        tables.sums[new] += x
        if tables.sizes[-1] > 0:  # a cluster is born
            tables = tables_of(X, z)
    return z


def collapsed_gibbs(
    X: ArrayLike,
    model: ClusterModel,
    alpha: float,
    start: ArrayLike | None = None,
    seed: Seed = None,
) -> Iterator[Ints]:
    """Yield the labels at the start, then after each sweep, without end.

    Clusters are numbered from 0 in order of first appearance, so equal partitions have equal
    labels. With no `start`, the points enter an empty restaurant one by one.

    >>> from mlnotes.latent import NormalClusters
    >>> next(collapsed_gibbs([0, 0.1, 50, 50.1], NormalClusters(25, 100, 0.1), 1, seed=0))
    array([0, 0, 1, 1])
    """
    check_same_order(X, start)
    X, alpha = _rows(X, "X"), check_number(alpha, "alpha", above=0)
    rng = np.random.default_rng(seed)

    def draw(log_weights: Floats) -> int:
        # With Gumbel noise added, each entry is the largest in proportion to its weight.
        k = int((log_weights + rng.gumbel(size=len(log_weights))).argmax())
        if not -np.inf < log_weights[k] < np.inf:
            raise ValueError("The model gives a point no finite log-density in any cluster.")
        return k

    if start is None:
        start = reseat_all(X, np.full(len(X), STANDING), model, alpha, draw)
    labels = _renumber(start, len(X))
    while True:
        yield labels.copy()
        labels = _renumber(reseat_all(X, labels, model, alpha, draw), len(X))


def predictive_density(
    points: ArrayLike, X: ArrayLike, labels: ArrayLike, model: ClusterModel, alpha: float
) -> Floats:
    """The density of a new observation at each of `points`, given one partition of X.

    >>> from mlnotes.latent import NormalClusters
    >>> predictive_density([0, 3], [0, 0], [0, 0], NormalClusters(0, 1, 1), alpha=1).round(3)
    array([0.324, 0.018])
    """
    check_same_order(X, labels)
    check_same_order(X, points, axis=-1)
    points, X = _rows(points, "points"), _rows(X, "X")
    alpha = check_number(alpha, "alpha", above=0)
    if points.shape[1] != X.shape[1]:
        raise ValueError(f"points must have {X.shape[1]} column(s), as X has.")
    tables = tables_of(X, _renumber(labels, len(X)))
    log_weights = [reseating_log_weights(x, tables, model, alpha) for x in points]
    return np.asarray(np.exp(logsumexp(log_weights, axis=1)) / (len(X) + alpha))


def partition_posterior(X: ArrayLike, model: ClusterModel, alpha: float) -> tuple[Ints, Floats]:
    """Every partition of at most 10 points, as rows of labels, and its posterior probability.

    >>> from mlnotes.latent import NormalClusters
    >>> partitions, probabilities = partition_posterior([0, 0], NormalClusters(0, 1, 1), 1)
    >>> partitions.tolist(), probabilities.round(3)
    ([[0, 0], [0, 1]], array([0.536, 0.464]))
    """
    X, alpha = _rows(X, "X"), check_number(alpha, "alpha", above=0)
    if len(X) > MOST_ENUMERATED:
        raise ValueError(
            f"{len(X)} points have too many partitions; {MOST_ENUMERATED} is the most."
        )
    seatings: list[tuple[list[int], float]] = [([], 0.0)]
    for i, x in enumerate(X):  # the chain rule: seat point i in every possible way
        seatings = [
            ([*z, k], log_joint + log_weight)
            for z, log_joint in seatings
            for tables in [tables_of(X[:i], np.array(z, dtype=np.intp))]
            for k, log_weight in enumerate(reseating_log_weights(x, tables, model, alpha))
        ]
    partitions, log_joints = zip(*seatings, strict=True)
    return np.array(partitions, dtype=np.intp), softmax(log_joints)


def _rows(values: ArrayLike, name: str) -> Floats:
    rows = check_floats(values, name, at_least=-LARGEST, at_most=LARGEST)
    return check_floats(rows[:, None] if rows.ndim == 1 else rows, name, ndim=2)


def _renumber(labels: ArrayLike, n: int) -> Ints:
    check_unmasked(labels)
    given = np.asarray(labels)
    if given.shape != (n,) or (given != given).any():
        raise ValueError(f"Give one label, and no NaN, for each of the {n} points.")
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(k, len(numbers)) for k in given.tolist()], dtype=np.intp)
