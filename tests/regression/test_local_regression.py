import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.nonparametric.smoothers_lowess import lowess as peer

from mlnotes.datasets import load
from mlnotes.regression import Window, lowess, smoother_matrix

TIMES, ACCEL = load("motorcycle").to_numpy().T
KERNELS = {
    "tricube": lambda u: np.clip(1 - abs(u) ** 3, 0, None) ** 3,
    "uniform": lambda u: 1.0 * (abs(u) <= 1),
    "gaussian": lambda u: np.exp(-((2.5 * u) ** 2) / 2),
}


@pytest.mark.parametrize("steps", [0, 1, 3])
@pytest.mark.parametrize("frac", [0.15, 0.3, 2 / 3, 1])
def test_agrees_with_statsmodels_in_the_order_given(frac, steps):
    order = np.random.default_rng(0).permutation(133)
    x, y = TIMES[order], ACCEL[order]
    assert_allclose(lowess(x, y, frac, steps), peer(y, x, frac, steps, return_sorted=False), 1e-8)


@pytest.mark.parametrize("radius", [None, 0.4])
@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("kernel", KERNELS)
def test_is_weighted_least_squares_at_each_query(kernel, degree, radius):
    x, y = np.random.default_rng(1).uniform(size=(2, 100))
    at, expected = [1.1, 0.5, -0.1, x[3], 0.5], []
    for query in at:
        weights = KERNELS[kernel]((x - query) / (radius or np.sort(abs(x - query))[28]))
        expected.append(np.polyfit(x - query, y, degree, w=np.sqrt(weights))[-1])
    options = dict(degree=degree, kernel=kernel, radius=radius, at=at)
    assert_allclose(lowess(x, y, 0.29, 0, **options), expected, 1e-9)
    assert_allclose(smoother_matrix(x, 0.29, **options) @ y, expected, 1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_window_of_ties_gives_their_mean(kernel):
    y = [1, 2, 3, 4, 5, 9, 4, 6, 8, 10, 12, 14, 2, 3, 5, 7, 11, 14]
    x = np.repeat([0.1, 0.2, 0.3], 6)
    assert_allclose(lowess(x, y, 0.25, 0, kernel=kernel), np.repeat([4, 9, 7], 6))
    assert_allclose(lowess(x, y, 0.25, 0, kernel=kernel, at=[0.15, 0.25]), [6.5, 8], 1e-6)


def test_the_local_line_has_an_intercept():
    assert_allclose(lowess([-1, 0, 1], [4, 5, 6], radius=2, at=0), [5])


def test_constant_and_single_inputs():
    assert_allclose(lowess([7] * 4, [1, 2, 3, 6], robust_steps=0, degree=2), 3)
    assert_allclose(lowess(range(9), [4] * 9), 4)
    assert_allclose(lowess([1], [2]), 2)


@settings(max_examples=60)
@example([0, 0, 1], 1, 1, "uniform")  # most residuals are 0, and one is rounding error
@given(
    st.lists(st.integers(-9, 9), min_size=1, max_size=30),
    st.floats(0.01, 1),
    st.integers(0, 2),
    st.sampled_from(list(KERNELS)),
)
def test_polynomials_of_the_local_degree_pass_unchanged(grid, frac, degree, kernel):
    x = np.array(grid) / 10
    y = (x + 0.3) ** degree
    assert_allclose(lowess(x, y, frac, degree=degree, kernel=kernel), y, atol=1e-7)


@pytest.mark.parametrize("frac", [0.1, 0.3])
@pytest.mark.parametrize("noise", [0, 0.01])
def test_an_outlier_that_spoils_its_whole_window_is_still_removed(noise, frac):
    x = np.arange(100.0)
    y = x + noise * np.random.default_rng(0).normal(size=100)
    y[50] = 1e6
    assert_allclose(lowess(x, y, frac), x, atol=0.05)


def test_a_noisy_stretch_is_not_replaced_by_a_distant_quiet_one():
    x = np.arange(200.0)
    rise = np.maximum(x - 130, 0) ** 2
    y = rise + np.where(x > 130, 50, 0.01) * np.random.default_rng(0).normal(size=200)
    assert_allclose(lowess(x, y, 0.1)[170:], rise[170:], rtol=0.05)


@pytest.mark.parametrize("scale, offset", [(1e-9, 0), (1e9, 0), (1e200, 0), (1e-200, 0), (1, 1e9)])
def test_units_and_offsets_do_not_matter(scale, offset):
    fit = lowess(TIMES * scale + offset, ACCEL * scale + offset, 0.3, degree=2)
    assert_allclose((fit - offset) / scale, lowess(TIMES, ACCEL, 0.3, degree=2), atol=1e-4)


def test_a_distant_point_does_not_flatten_the_local_line():
    x = np.append(np.arange(10.0), 1e12)
    assert_allclose(lowess(x, x, 1, 0)[:10], x[:10], atol=1e-9)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("degree", [1, 2])
def test_extrapolation_keeps_its_digits_or_is_refused(degree, kernel):
    x, at = np.random.default_rng(0).uniform(size=50), np.array([-3e4, 1e3, 3e4])
    options = dict(robust_steps=0, degree=degree, kernel=kernel)
    assert_allclose(lowess(x, (x + 1) ** degree, at=at, **options), (at + 1) ** degree, 1e-9)
    with pytest.raises(ValueError, match="beyond the data"):
        lowess(x, x, at=1e9, **options)


@pytest.mark.parametrize("rate", [0.05, 0.2, 0.4, 0.9])
def test_robustness_steps_are_refused_where_most_responses_are_equal(rate):
    x, rng = np.arange(400), np.random.default_rng(0)
    for y in rng.random(400) < rate, rng.poisson(rate / 2, 400):
        with pytest.raises(ValueError, match="robust_steps=0"):
            lowess(x, y)
        assert_allclose(lowess(x, y, robust_steps=0).mean(), y.mean(), atol=0.02)


def test_a_taller_feature_does_not_hide_the_loss_of_a_small_one():
    x = np.linspace(0, 1, 300)
    bump = np.maximum(1 - (12 * (x - 0.3)) ** 2, 0)
    with pytest.raises(ValueError, match="robust_steps=0"):
        lowess(x, bump + 30 * np.maximum(x - 0.75, 0), 0.3)


def test_a_lone_outlier_on_a_flat_line_is_discarded():
    x = np.arange(20.0)
    assert_allclose(lowess(x, np.where(x == 10, 50, 1)), 1)


def test_a_window_holds_its_share_of_the_points():
    _, weights = Window(0.29, "uniform").weigh(np.arange(100.0), np.array([0.0, 40.2]))
    assert weights.sum(axis=1).tolist() == [29, 29]


@pytest.mark.parametrize(
    "options, message",
    [
        (dict(y=[1, 2]), "x has 3 values, but y has 2"),
        (dict(y=[1, np.nan, 2]), "y has missing"),
        (dict(x=np.eye(3)), "x must have 1 dim"),
        (dict(x=pd.Series([1, 2, 3]), y=pd.Series([1, 2, 3])[::-1]), "different orders"),
        (dict(frac=0), "frac must be above 0"),
        (dict(frac=30), "frac must be at most 1"),
        (dict(degree=3), "degree must be at most 2"),
        (dict(robust_steps=-1), "robust_steps"),
        (dict(kernel="box"), "kernel must be one of"),
        (dict(radius=1, at=[9]), "No x is within the radius of 9"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        lowess(**(dict(x=[1, 2, 3], y=[1, 4, 2]) | options))
