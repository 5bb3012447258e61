from collections import Counter

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from mlnotes.core import take
from mlnotes.latent import (
    NormalClusters,
    collapsed_gibbs,
    partition_log_probability,
    partition_posterior,
    predictive_density,
    table_count_pmf,
)

PLANE = np.array([[0, 1], [0, 1], [2, -1], [3, 1.5]])
MODEL = NormalClusters([1, -0.5], tau=2, sigma=1.3)
LINE = np.array([0, 1, 1, 4, 5, 9, 9, 12])


def log_joint(X, z, model, alpha):
    """Each column is one multivariate normal, with covariance τ² within a cluster."""
    covariance = model.sigma**2 * np.eye(len(z)) + model.tau**2 * (z[:, None] == z)
    likelihood = stats.multivariate_normal(cov=covariance).logpdf((X - model.m).T).sum()
    return partition_log_probability(np.bincount(z), alpha) + likelihood


def test_enumeration_matches_the_joint_normal_density():
    partitions, probabilities = partition_posterior(PLANE, MODEL, 0.7)
    assert len(np.unique(partitions, axis=0)) == len(partitions) == 15
    expected = special.softmax([log_joint(PLANE, z, MODEL, 0.7) for z in partitions])
    assert_allclose(probabilities, expected)


def test_identical_clusters_leave_the_prior_unchanged():
    partitions, probabilities = partition_posterior(LINE[:6], NormalClusters(0, 1e-9, 1), 2)
    assert_allclose(np.bincount(partitions.max(axis=1) + 1, probabilities), table_count_pmf(6, 2))


@pytest.mark.parametrize(
    ("X", "model", "alpha"), [(PLANE, MODEL, 0.7), ([0, 0], NormalClusters(0, 1, 1), 1)]
)
def test_the_sampler_visits_each_partition_as_often_as_it_should(X, model, alpha):
    partitions, probabilities = partition_posterior(X, model, alpha)
    visits = Counter(map(tuple, take(collapsed_gibbs(X, model, alpha, seed=0), 6000)[2::2]))
    counts = [visits[tuple(z)] for z in partitions]
    assert stats.chisquare(counts, 3000 * probabilities).pvalue > 0.01


def test_two_points_at_zero_are_only_sometimes_together():
    _, (together, _) = partition_posterior([0, 0], NormalClusters(0, 1, 1), 1)
    assert round(together, 3) == 0.536


def test_predictive_density_is_a_ratio_of_joint_densities():
    z, x = np.array([0, 0, 1, 0]), [1.5, 0.2]
    after = [log_joint(np.vstack([PLANE, x]), np.append(z, k), MODEL, 3) for k in range(3)]
    expected = np.exp(special.logsumexp(after) - log_joint(PLANE, z, MODEL, 3))
    assert_allclose(predictive_density([x], PLANE, list("bbab"), MODEL, 3), [expected])


def chain(X, unit=1, offset=0, **options):
    model = NormalClusters(5 * unit + offset, 4 * unit, unit)
    return take(collapsed_gibbs(X, model, 1, seed=0, **options), 20)


def test_the_start_comes_first_and_is_left_alone():
    start = np.array([7, 7, -1, -1, 3, 3, 7, 7])
    assert chain(LINE, start=start)[0].tolist() == [0, 0, 1, 1, 2, 2, 0, 0]
    assert start.tolist() == [7, 7, -1, -1, 3, 3, 7, 7]


def test_one_point_and_far_points():
    assert_array_equal(chain([3]), np.zeros((21, 1)))
    assert_array_equal(chain([0, 1e6, -1e6, 1e6])[-1], [0, 1, 2, 1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: chain([0, np.nan]), "NaN"),
        (lambda: chain([]), "empty"),
        (lambda: chain([1e200]), "at most"),
        (lambda: chain(LINE, start=[0, 1]), "one label"),
        (lambda: chain([0, 1], start=[0, np.nan]), "NaN"),
        (lambda: next(collapsed_gibbs(PLANE, MODEL, 0)), "alpha"),
        (lambda: next(collapsed_gibbs(LINE, MODEL, 1)), "m has 2"),
        (lambda: NormalClusters(0, 1, 0), "sigma"),
        (lambda: partition_posterior(np.arange(11), MODEL, 1), "too many"),
        (lambda: predictive_density([0, 1], PLANE, [0] * 4, MODEL, 1), "2 column"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_labels_that_are_masked_or_in_another_order_are_refused():
    table = pd.DataFrame(PLANE)
    for labels, cause in [
        (pd.Series([0, 0, 1, 2])[::-1], "different orders"),
        (np.ma.masked_equal([0, 0, 1, 2], 2), "masked"),
    ]:
        with pytest.raises(ValueError, match=cause):
            next(collapsed_gibbs(table, MODEL, 1, labels))
        with pytest.raises(ValueError, match=cause):
            predictive_density(PLANE, table, labels, MODEL, 1)
