from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mlnotes.stats import (
    beta_credible_interval,
    binomial_coverage,
    clopper_pearson_interval,
    wald_interval,
    wilson_interval,
)

RULES = [wald_interval, wilson_interval, clopper_pearson_interval, beta_credible_interval]


@pytest.mark.parametrize(
    ("rule", "method"), [(wilson_interval, "wilson"), (clopper_pearson_interval, "exact")]
)
@pytest.mark.parametrize(("n", "level"), [(1, 0.5), (7, 0.95), (12, 0.999)])
def test_confidence_intervals_match_scipy(rule, method, n, level):
    theirs = [stats.binomtest(s, n).proportion_ci(level, method) for s in range(n + 1)]
    assert_allclose(np.transpose(rule(np.arange(n + 1), n, level)), theirs, atol=1e-10)


def test_wald_is_a_normal_interval():
    assert_allclose(wald_interval(20, 100, 0.9), stats.norm.interval(0.9, 0.2, 0.04))


def test_clopper_pearson_matches_the_example_of_binom_test_in_r():
    assert_allclose(clopper_pearson_interval(682, 925), [0.7076683, 0.7654066], atol=5e-8)


def test_credible_intervals_are_quantiles_of_the_posterior():
    assert_allclose(beta_credible_interval(3, 3, 0.9), np.array([0.05, 0.95]) ** 0.25)
    assert_allclose(beta_credible_interval(2, 9, a=3, b=0.5), stats.beta.interval(0.95, 5, 7.5))


@pytest.mark.parametrize("rule", RULES)
def test_coverage_matches_simulation(rule):
    low, high = rule(np.random.default_rng(0).binomial(15, 0.12, 20_000), 15, 0.9)
    share = np.mean((low <= 0.12) & (high >= 0.12))
    assert binomial_coverage(rule, 15, 0.12, 0.9) == pytest.approx(share, abs=0.01)


@pytest.mark.parametrize("n", [1, 2, 10, 97])
def test_clopper_pearson_never_falls_short(n):
    assert binomial_coverage(clopper_pearson_interval, n, np.linspace(0, 1, 1001)).min() >= 0.95


@pytest.mark.parametrize("n", [10**8, 10**9, 10**12])
def test_rare_events_in_many_trials_give_the_poisson_limits(n):
    s = np.arange(998, 1002)
    for rule, shape in [(clopper_pearson_interval, s), (beta_credible_interval, s + 1)]:
        limits = [stats.gamma.ppf(0.025, shape), stats.gamma.ppf(0.975, s + 1)]
        assert_allclose(n * np.array(rule(s, n)), limits, rtol=1e-6)
        assert_allclose(n * (1 - np.array(rule(n - s, n))), limits[::-1], rtol=1e-6)


def test_an_absurdly_strong_prior_is_refused():
    with pytest.raises(ValueError, match="a must be at most"):
        beta_credible_interval(3, 10, a=1e300)


def test_credible_coverage_averages_to_the_level_under_its_own_prior():
    theta = stats.beta.ppf((np.arange(5000) + 0.5) / 5000, 2, 5)
    coverage = binomial_coverage(partial(beta_credible_interval, a=2, b=5), 8, theta, 0.9)
    assert coverage.mean() == pytest.approx(0.9, abs=5e-4) and coverage.min() == 0


def test_coverage_at_the_edges_and_for_many_trials():
    assert binomial_coverage(wilson_interval, 7, [0, 1]).tolist() == [1, 1]
    assert binomial_coverage(wald_interval, 100_000, 0.3) == pytest.approx(0.95, abs=1e-3)
    assert clopper_pearson_interval(0, 10**12).high * 1e12 == pytest.approx(np.log(40))


@pytest.mark.parametrize("rule", RULES)
def test_any_container_of_counts_will_do(rule):
    expected = rule([0.0, 100.0, 250.0], 300)
    for kind in (np.uint8, np.float32, pd.Series):
        assert_allclose(rule(kind([0, 100, 250]), np.int16(300)), expected, rtol=1e-14)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((11, 10), "at most 10"),
        ((-1, 10), "at least 0"),
        ((0.3, 10), "not a proportion"),
        (([True, False], 2), "Sum them"),
        ((np.nan, 10), "missing"),
        ((0, 0), "n must be at least 1"),
        ((1, 10, 95), "level must be below 1"),
    ],
)
def test_bad_input_is_named(rule, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        rule(*arguments)
