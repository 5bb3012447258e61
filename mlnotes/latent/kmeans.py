"""k-means: Lloyd's algorithm, and the k-means++ way of starting it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from mlnotes.core import Floats, Ints, Seed, check_count, check_floats, check_same_order
from mlnotes.core.blocks import blocks

__all__ = ["LloydState", "kmeans_plusplus", "lloyd"]

LARGEST = 1e150  # beyond this, squared distances may overflow
MOST_DISTANCES = 200_000_000  # n K, which are all held at once


class LloydState(NamedTuple):
    centers: Floats  # (K, d)
    labels: Ints  # (n,), the nearest of these centres to each point
    distances: Floats  # (n,), the squared distance to it

    @property
    def inertia(self) -> float:
        return float(self.distances.sum())


def assign(X: Floats, centers: Floats) -> LloydState:
    """Give each point to its nearest centre, or to the first of several that tie."""
    distances = squared_distances(centers, X)
    least = distances.min(axis=0)
    return LloydState(centers, first_true_row(distances == least), least)


def move(X: Floats, state: LloydState) -> Floats:
    """Move each centre to its points' mean. An empty one jumps to the worst-fitted point."""
    K = len(state.centers)
    counts, pull = np.bincount(state.labels, minlength=K), np.zeros(state.centers.shape)
    for rows in blocks(len(X), X.shape[1], at_least=32):
        x, z = X[rows], state.labels[rows]
        # Average the gaps, not the points, or rounding in a far-off cluster can swamp the inertia.
        gaps = state.centers.take(z, axis=0)
        pull += (z == np.arange(K)[:, None]) @ np.subtract(x, gaps, out=gaps)
    centers = state.centers + pull / np.maximum(counts, 1)[:, None]
    if empty := np.count_nonzero(counts == 0):
        centers[counts == 0] = X[np.argsort(state.distances)[-empty:]]
    return centers


def lloyd(X: ArrayLike, centers: ArrayLike) -> Iterator[LloydState]:
    """Move and assign in turn for as long as the inertia falls, which cannot be for ever.

    >>> *_, last = lloyd([[0], [2], [10], [12]], centers=[[0], [2]])
    >>> last.centers.ravel(), last.inertia
    (array([ 1., 11.]), 4.0)
    """
    X, centers = _checked(X, centers)
    state = assign(X, centers)
    while True:
        yield state
        previous, state = state, assign(X, move(X, state))
        if state.inertia >= previous.inertia:
            return


def kmeans_plusplus(
    X: ArrayLike, n_clusters: int, *, random_state: Seed = None
) -> tuple[Floats, Ints]:
    """Well-spread rows of `X` to start from, and their indices.

    A row is drawn with probability proportional to its squared distance from the centres so far.
    Of a few such draws, the one that lowers the inertia most becomes the next centre.

    >>> centers, _ = kmeans_plusplus([[0], [0], [0], [9]], 2, random_state=0)
    >>> np.sort(centers.ravel())
    array([0., 9.])
    """
    K = check_count(n_clusters, "n_clusters", at_least=1)
    X = check_points(X, K)
    rng = np.random.default_rng(random_state)
    n_draws = 2 + int(np.log(K))
    chosen = [rng.integers(len(X))]
    nearest = squared_distances(X[chosen], X)[0]
    for k in range(1, K):
        running = nearest.cumsum()
        if running[-1] == 0:
            raise ValueError(f"X has only {k} distinct point(s), too few for {K} clusters.")
        draws = running.searchsorted(running[-1] * rng.random(n_draws), side="right")
        outcomes = np.minimum(nearest, squared_distances(X[draws], X))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(draws[best])
        nearest = outcomes[best]
    return X[chosen], np.array(chosen, dtype=np.intp)


def squared_distances(centers: Floats, X: Floats) -> Floats:
    """From each centre to each point, (K, n)."""
    if len(centers) < 3 or centers.size < 64 or centers.size * len(X) < 100_000:
        return cdist(centers, X, "sqeuclidean")
    # |c|² - 2 c·x + |x|² is one matrix product, but it cancels where x is near a centre.
    lengths = np.vecdot(X, X)
    table = -2 * centers @ X.T
    table += np.vecdot(centers, centers)[:, None]
    table += lengths
    near = np.flatnonzero(table.min(axis=0) <= 1e-3 * lengths)
    table[:, near] = cdist(centers, X[near], "sqeuclidean")
    return table


def first_true_row(table: NDArray[np.bool_]) -> Ints:
    """The same as `table.argmax(axis=0)`, which is slow on many short columns."""
    K = len(table)
    if table.size < 500 * K:
        return table.argmax(axis=0)
    countdown = np.arange(K, 0, -1, dtype=np.min_scalar_type(K))
    return K - (table.T * countdown).T.max(axis=0).astype(np.intp)


def _checked(X: ArrayLike, centers: ArrayLike) -> tuple[Floats, Floats]:
    check_same_order(X, centers, axis=-1)
    centers = check_floats(centers, "centers", ndim=2).copy()
    X = check_points(X, len(centers))
    if centers.shape[1] != X.shape[1]:
        raise ValueError(f"The centres have {centers.shape[1]} features, but X has {X.shape[1]}.")
    return X, centers


def check_points(X: ArrayLike, K: int) -> Floats:
    points = np.ascontiguousarray(check_floats(X, "X"))
    if points.ndim != 2 or len(points) < K:
        raise ValueError(f"X must be a table of at least {K} rows, not of shape {points.shape}.")
    if len(points) * K > MOST_DISTANCES:
        raise ValueError(f"{len(points)} points are too many for {K} clusters. Fit a sample.")
    if np.vdot(points, points) > LARGEST**2 and np.abs(points).max() > LARGEST:
        raise ValueError("X is too large for its distances to be squared. Rescale it.")
    return points
