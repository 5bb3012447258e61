import math
from collections import Counter
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, special, stats

from mlnotes.core import take
from mlnotes.latent.chinese_restaurant import (
    expected_tables,
    fit_concentration,
    partition_log_probability,
    seat_diners,
    seating_probabilities,
    table_count_pmf,
)

EXTREMES = [1e-300, 1e-9, 0.3, 1, 7.5, 1e9, 1e300]


def partitions(n):
    """Every partition of n diners, as their tables numbered in order of opening."""
    if n == 0:
        return [()]
    return [(*z, k) for z in partitions(n - 1) for k in range(len(set(z)) + 1)]


def chance_of(z, alpha):
    """The seating rule, multiplied out diner by diner in exact arithmetic."""
    alpha = Fraction(alpha)
    return math.prod((z[:i].count(k) or alpha) / (alpha + i) for i, k in enumerate(z))


def stirling_numbers(n):
    row = [1]
    for i in range(n):
        row = [i * same + fewer for same, fewer in zip([*row, 0], [0, *row], strict=True)]
    return row


def test_the_oracles_match_published_values():
    assert [len(partitions(n)) for n in range(7)] == [1, 1, 2, 5, 15, 52, 203]
    assert stirling_numbers(5) == [0, 24, 50, 35, 10, 1]


def test_the_denominator_counts_those_already_seated():
    assert_allclose(seating_probabilities([3, 1], 1), [0.6, 0.2, 0.2])
    assert_array_equal(seating_probabilities([], 1e-300), [1])


@pytest.mark.parametrize("alpha", EXTREMES)
def test_partition_probability_is_the_product_of_the_choices(alpha):
    for z in partitions(6):
        exact = chance_of(z, alpha)
        log_exact = math.log(exact.numerator) - math.log(exact.denominator)
        got = partition_log_probability(np.bincount(z), alpha)
        assert got == pytest.approx(log_exact, abs=1e-11)


@given(st.lists(st.integers(0, 4), min_size=1, max_size=12), st.floats(0.01, 100), st.data())
def test_the_order_of_arrival_does_not_matter(labels, alpha, data):
    sizes, total = Counter(), 0.0
    for label in data.draw(st.permutations(labels)):
        table = [*sizes, label].index(label)
        total += np.log(seating_probabilities(list(sizes.values()), alpha)[table])
        sizes[label] += 1
    expected = partition_log_probability(list(Counter(labels).values()), alpha)
    assert total == pytest.approx(expected, abs=1e-11)


def test_simulated_partitions_have_the_enumerated_law():
    rng, runs = np.random.default_rng(0), 3000
    seen = Counter(
        tuple(state.table for state in take(seat_diners(1.7, rng), 4)[1:]) for _ in range(runs)
    )
    expected = [runs * float(chance_of(z, 1.7)) for z in partitions(4)]
    assert stats.chisquare([seen[z] for z in partitions(4)], expected).pvalue > 0.01


@pytest.mark.parametrize("alpha", EXTREMES)
def test_table_count_matches_stirling_numbers(alpha):
    n = 30
    terms = [s * Fraction(alpha) ** k for k, s in enumerate(stirling_numbers(n))]
    total = sum(terms)
    exact = np.array([float(term / total) for term in terms])
    assert_allclose(table_count_pmf(n, alpha), exact, rtol=1e-12, atol=1e-305)
    assert expected_tables(n, alpha) == pytest.approx(exact @ np.arange(n + 1), rel=1e-13)


def test_new_tables_match_enumeration_however_the_first_diners_sat():
    for start in partitions(3):
        exact = np.zeros(5)
        for z in partitions(7):
            if z[:3] == start:
                exact[max(z) - max(start)] += chance_of(z, 2.5) / chance_of(start, 2.5)
        assert_allclose(table_count_pmf(4, 2.5, seated=3), exact)
        assert expected_tables(4, 2.5, seated=3) == pytest.approx(exact @ np.arange(5))


def test_long_runs():
    assert expected_tables(100, 1) == pytest.approx(5.187, abs=5e-4)
    closed_form = 40 * (special.digamma(40 + 10**6) - special.digamma(40))
    assert expected_tables(10**6, 40) == pytest.approx(closed_form, rel=1e-12)
    assert partition_log_probability([10**6], 1) == pytest.approx(-np.log(10**6), abs=1e-7)
    pmf = table_count_pmf(5000, 40)
    assert pmf.sum() == pytest.approx(1, rel=1e-12)
    assert pmf @ np.arange(5001) == pytest.approx(expected_tables(5000, 40), rel=1e-12)
    sizes = next(islice(seat_diners(40, seed=0), 5000, None)).sizes
    assert sizes.sum() == 5000
    assert 0.005 < pmf[: len(sizes)].sum() < 0.995


def test_no_diners():
    assert expected_tables(0, 2) == partition_log_probability([], 2) == 0
    assert_array_equal(table_count_pmf(0, 2), [1])


def test_extreme_concentrations_give_one_table_or_a_table_each():
    assert_array_equal(take(seat_diners(1e-300, 0), 50)[-1].sizes, [50])
    assert_array_equal(take(seat_diners(1e300, 0), 50)[-1].sizes, np.ones(50))


def test_states_are_seeded_and_stay_as_they_were_yielded():
    states = take(seat_diners(3, seed=1), 60)
    tables = [state.table for state in states]
    assert tables == [state.table for state in take(seat_diners(3, seed=1), 60)]
    assert tables != [state.table for state in take(seat_diners(3, seed=2), 60)]
    assert tables[0] is None and len(states[0].sizes) == 0
    for n in range(1, 61):
        assert_array_equal(states[n].sizes, np.bincount(tables[1 : n + 1]))


@pytest.mark.parametrize("sizes", [[2, 1], [999, 1], [50, 20, 3, 1, 1], [2] + [1] * 30])
def test_the_fit_maximizes_the_likelihood(sizes):
    best = optimize.minimize_scalar(lambda t: -partition_log_probability(sizes, np.exp(t)))
    assert fit_concentration(sum(sizes), len(sizes)) == pytest.approx(np.exp(best.x), rel=1e-5)


def test_the_fit_when_only_two_of_many_diners_share():
    n = 100_000  # the chances of joining, i / (alpha + i), must add up to 1
    assert fit_concentration(n, n - 1) == pytest.approx(n * (n - 1) / 2, rel=1e-4)


def test_two_equal_points_share_a_mixture_component_only_about_half_the_time():
    together = stats.multivariate_normal(cov=[[2, 1], [1, 2]]).pdf([0, 0])
    apart = stats.multivariate_normal(cov=[[2, 0], [0, 2]]).pdf([0, 0])
    prior = np.exp([partition_log_probability(sizes, 1) for sizes in ([2], [1, 1])])
    joint = prior * [together, apart]
    assert joint[0] / joint.sum() == pytest.approx(0.536, abs=5e-4)


@pytest.mark.parametrize("alpha", [0, -1, np.nan, np.inf, "1"])
def test_bad_concentration(alpha):
    for call in [
        lambda: next(seat_diners(alpha)),
        lambda: seating_probabilities([1], alpha),
        lambda: partition_log_probability([1], alpha),
        lambda: expected_tables(3, alpha),
        lambda: table_count_pmf(3, alpha),
    ]:
        with pytest.raises(ValueError, match="alpha must be"):
            call()


@pytest.mark.parametrize("sizes", [[2, 0], [-1], [1.5], [np.nan], [np.inf], [[1, 2]], 3])
def test_bad_sizes(sizes):
    for function in (seating_probabilities, partition_log_probability):
        with pytest.raises(ValueError, match="sizes must"):
            function(sizes, 1)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (expected_tables, (10**12, 1), "n must be at most"),
        (expected_tables, (2.5, 1), "whole number"),
        (expected_tables, (2, 1, -1), "seated must be at least"),
        (table_count_pmf, (10**6, 1), "n must be at most"),
        (partition_log_probability, ([10**12], 1), "sum of sizes must be at most"),
        (fit_concentration, (10, 1), "one table"),
        (fit_concentration, (10, 10), "every diner alone"),
        (fit_concentration, (10, 11), "K must be at most 10"),
    ],
)
def test_refusals_name_the_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
