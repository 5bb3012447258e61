import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

from mlnotes.datasets import load
from mlnotes.latent import kmeans_plusplus, lloyd

DUPLICATES = np.array([[0, 0]] * 3 + [[1, 1]] * 3 + [[5, 5]] * 2)


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e9)])
def test_lloyd_matches_scikit_learn_in_any_units(unit, offset):
    X = load("faithful").to_numpy()
    peer = KMeans(4, init=X[:4], n_init=1, tol=0).fit(X)
    *_, last = lloyd(X * unit + offset, X[:4] * unit + offset)
    assert_array_equal(last.labels, peer.labels_)
    assert_allclose((last.centers - offset) / unit, peer.cluster_centers_, rtol=1e-6)
    assert_allclose(last.inertia / unit**2, peer.inertia_, rtol=1e-6)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_lloyd_ends_with_each_centre_at_the_mean_of_its_points(seed, K):
    rng = np.random.default_rng(seed)
    X = rng.integers(5, size=(30, 2)) / 10
    *_, last = lloyd(X, rng.normal(size=(K, 2)))
    assert len(set(last.labels)) == K
    assert_allclose(last.centers, [X[last.labels == k].mean(axis=0) for k in range(K)])


@pytest.mark.parametrize("unit", [1, 0.1])
def test_lloyd_stops_with_fewer_distinct_points_than_centres(unit):
    *_, last = lloyd(DUPLICATES * unit, np.zeros((4, 2)))
    assert last.inertia < 1e-12
    assert len(set(last.labels)) == 3
    assert np.isfinite(last.centers).all()


@pytest.mark.parametrize("K", [1, 3, 255, 256, 300])
def test_ties_go_to_the_first_centre(K):
    rng = np.random.default_rng(K)
    X, centers = rng.integers(200, size=(400, 1)), rng.integers(200, size=(K, 1))
    assert_array_equal(next(lloyd(X, centers)).labels, np.abs(X - centers.T).argmin(axis=1))


def test_seeding_refuses_fewer_distinct_points_than_centres():
    with pytest.raises(ValueError, match="only 3 distinct"):
        kmeans_plusplus(DUPLICATES, 4, random_state=0)


def test_seeding_keeps_the_better_of_two_draws_by_squared_distance():
    # From 0 the draws are 2 and 3, in the ratio 4 : 9 + 9. Only two draws of 2 keep out a 3.
    rng = np.random.default_rng(0)
    seeds = [kmeans_plusplus([[0], [2], [3], [3]], 2, random_state=rng)[1] for _ in range(4000)]
    second = np.array([b for a, b in seeds if a == 0])
    assert np.mean(second == 1) == pytest.approx((4 / 22) ** 2, abs=0.015)


@pytest.mark.parametrize(
    ("X", "cause"),
    [
        ([[0], [np.nan]], "NaN"),
        (np.ma.masked_equal([[0], [1], [-99]], -99), "missing"),
        ([0, 1], "table"),
        ([[0]], "2 rows"),
        ([[0], [-1e200]], "large"),
    ],
)
def test_bad_points_are_named(X, cause):
    with pytest.raises(ValueError, match=cause):
        kmeans_plusplus(X, 2)
    with pytest.raises(ValueError, match=cause):
        next(lloyd(X, [[0], [1]]))


def test_tight_clusters_in_many_dimensions_keep_their_small_distances():
    rng = np.random.default_rng(0)
    centers = 1e8 * rng.normal(size=(4, 50))
    X = np.r_[centers[np.arange(40) % 4] + rng.normal(size=(40, 50)), 1e8 * np.eye(5, 50)]
    expected = ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=1)
    assert_allclose(next(lloyd(X, centers)).distances, expected, rtol=1e-12)
