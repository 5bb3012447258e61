import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from mlnotes.datasets import load
from mlnotes.stats import ttest_1samp, ttest_ind, ttest_rel, ztest_1samp, ztest_ind

welch = partial(ttest_ind, equal_var=False)
A, B = np.array([3, 1, 4, 1, 5, 9]), np.array([2, 7, 1, 8, 2, 8])
two_samples = pytest.mark.parametrize("test", [ttest_ind, welch, ttest_rel])
sides = pytest.mark.parametrize("side", ["two-sided", "less", "greater"])


@sides
@pytest.mark.parametrize("columns", [(), (3,)])
def test_t_tests_agree_with_scipy(side, columns):
    a, b = np.random.default_rng(0).lognormal(size=(2, 9, *columns))
    for ours, arguments, options in [
        (ttest_1samp, (a, 1.2), {}),
        (ttest_rel, (a, b), {}),
        (ttest_ind, (a, 3 * b[:4]), {}),
        (ttest_ind, (a, 3 * b[:4]), {"equal_var": False}),
    ]:
        got = ours(*arguments, alternative=side, **options)
        expected = getattr(stats, ours.__name__)(*arguments, alternative=side, **options)
        assert_allclose(tuple(got), tuple(expected), rtol=1e-12)
        assert_allclose(got.df, expected.df)
        assert_allclose(got.confidence_interval(0.9), expected.confidence_interval(0.9))


def test_published_results_of_r():
    """From the reference output of R's example(t.test)."""
    sleep = load("sleep").pivot(index="ID", columns="group", values="extra")
    for got, t, df, p, interval in [
        (welch(range(1, 11), range(7, 21)), -5.4349, 21.982, 1.855e-5, [-11.052802, -4.947198]),
        (ttest_rel(sleep[1], sleep[2]), -4.0621, 9, 0.002833, [-2.4598858, -0.7001142]),
    ]:
        assert got.statistic == pytest.approx(t, abs=6e-5)
        assert got.df == pytest.approx(df, abs=6e-4)
        assert got.pvalue == pytest.approx(p, rel=5e-4)
        assert got.confidence_interval() == pytest.approx(interval, abs=1e-6)


def test_pooling_halves_the_p_value_of_a_small_noisy_group():
    a, b = [1, 2, 3, 4, 5], [2, 6, 10]
    assert_allclose([*welch(a, b), welch(a, b).df], [-1.242, 0.322, 2.382], atol=5e-4)
    assert ttest_ind(a, b).pvalue == pytest.approx(0.171, abs=5e-4)


def test_z_tests_use_the_normal_distribution():
    one = ztest_1samp([1, 2, 4, 5], 1, sigma=2)
    assert_allclose(tuple(one), [2, 2 * stats.norm.sf(2)])
    assert_allclose(one.confidence_interval(), stats.norm.interval(0.95, 3, 1))
    two = ztest_ind([10], [0, 0, 0, 0], 3, 8, alternative="greater")
    assert_allclose([two[0], two[1]], [2, stats.norm.sf(2)])


def test_each_test_has_its_size_and_z_with_an_estimated_sigma_does_not():
    a, b = np.random.default_rng(0).normal(size=(2, 31, 40_000))
    for result in [
        ztest_1samp(a, 0, 1),
        ztest_ind(a, 3 * b[:8], 1, 3),
        ttest_1samp(a[:3], 0),
        ttest_rel(a, a + b),
        ttest_ind(a[:3], b[:9]),
        welch(a, 3 * b[:10]),
    ]:
        assert np.mean(result.pvalue <= 0.05) == pytest.approx(0.05, abs=0.004)
    assert np.mean(abs(ttest_1samp(a, 0).statistic) > 1.96) == pytest.approx(0.0593, abs=0.004)


@sides
def test_an_interval_ends_where_the_test_starts_to_reject(side):
    ends = ttest_1samp(A, 0, alternative=side).confidence_interval(0.9)
    for end in filter(np.isfinite, ends):
        assert ttest_1samp(A, end, alternative=side).pvalue == pytest.approx(0.1)


def test_a_long_table_with_an_offset_gives_no_false_z():
    table = np.full((100_000, 2), 1e9 + 0.1)
    assert_allclose(ztest_1samp(table, 1e9 + 0.1, sigma=1e-3).pvalue, 1)


def test_a_tiny_p_value_keeps_its_digits():
    assert_allclose(ztest_1samp([30], 0, 1).pvalue, 2 * stats.norm.sf(30))


@two_samples
@pytest.mark.parametrize(
    "change",
    [
        *[partial(np.multiply, unit) for unit in (1e-200, 1e-9, 1e9, 1e200)],
        *[partial(np.add, offset) for offset in (1e9, 1e14)],
        *[list, np.uint8, np.float32, pd.Series, pd.DataFrame, np.vstack],
    ],
)
def test_units_offsets_and_containers_change_nothing(test, change):
    a, b = change(A), change(B)
    before = np.array([a, b])
    got, expected = test(a, b), test(A, B)
    assert isinstance(got.pvalue, float)
    assert_allclose([*got, got.df], [*expected, expected.df], rtol=1e-12)
    assert np.array_equal([a, b], before)


@two_samples
def test_booleans_count_as_zero_and_one_and_results_pickle(test):
    assert pickle.loads(pickle.dumps(test(A > 2, B > 7))) == test(1.0 * (A > 2), 1.0 * (B > 7))


def test_welch_against_a_constant_is_the_one_sample_test():
    assert_allclose(tuple(welch(A, [0.1] * 3)), tuple(ttest_1samp(A, 0.1)))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: ttest_1samp([0.1] * 7, 0), "all equal"),
        (lambda: ttest_1samp(np.c_[A, 0 * A], 0), "all equal"),
        (lambda: welch([0.1] * 3, [0.3] * 7), "all equal"),
        (lambda: ttest_1samp([0.3, 0.1 + 0.2, 0.3], 0), "all equal"),
        (lambda: ttest_ind([0.1 + 0.2] * 9 + [0.3], [0.3] * 10), "all equal"),
        (lambda: ttest_rel(A + 0.1, A), "all equal"),
        (lambda: ttest_1samp([1], 0), "at least 2"),
        (lambda: ttest_1samp([], 0), "empty"),
        (lambda: ttest_1samp([1, np.nan, 2], 0), "missing"),
        (lambda: ttest_1samp(A, np.nan), "popmean"),
        (lambda: ttest_1samp(A, 0, alternative="larger"), "alternative"),
        (lambda: ttest_1samp(A, 0).confidence_interval(95), "confidence_level"),
        (lambda: ztest_1samp(A, 0, sigma=0), "sigma"),
        (lambda: ttest_rel(A, B[:4]), "equally long"),
        (lambda: ttest_rel(pd.Series(A), pd.Series(B)[::-1]), "index"),
        (lambda: ttest_ind(np.c_[A, B], B), "same columns"),
        (lambda: welch(pd.DataFrame(dict(x=A, y=B)), pd.DataFrame(dict(y=B, x=A))), "same columns"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_paired_differences_that_overflow_are_refused():
    with np.errstate(over="ignore"), pytest.raises(ValueError, match="a - b must be a finite"):
        ttest_rel([1e308, 1, 2], [-1e308, 0, 0])
