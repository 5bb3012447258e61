from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mlnotes.foundations import gmean, hmean, pmean

EXPONENTS = [0] + [s * r for r in (1e-17, 1e-9, 1e-3, 0.5, 0.999, 1, 2, 37.5, 1e6) for s in (1, -1)]
ALL_EXPONENTS = [-np.inf, *EXPONENTS, np.inf]
positive = st.lists(st.floats(1e-300, 1e300), min_size=1, max_size=6)


def exact(values, r, weights=None):
    """The definition, word for word, in 60-digit arithmetic."""
    with localcontext(prec=60, Emax=MAX_EMAX, Emin=MIN_EMIN):
        w = [Decimal(v) for v in weights or [1] * len(values)]
        pairs, r = [(+Decimal(x), v / sum(w)) for x, v in zip(values, w, strict=True)], Decimal(r)
        if r == 0:
            return float(sum(v * x.ln() for x, v in pairs).exp())
        return float(sum(v * x**r for x, v in pairs) ** (1 / r))


def test_worked_values():
    assert hmean([20, 30]) == pytest.approx(24)
    assert pmean([20, 30], 1) == pytest.approx(25)
    assert (hmean([2, 2]), hmean([1, 3])) == pytest.approx((2, 1.5))
    assert hmean([10, 40]) == pytest.approx(16)
    assert hmean([10, 40], weights=[75, 25]) == pytest.approx(12.31, abs=0.005)
    assert pmean([1, 4], 0) == pytest.approx(2)
    assert gmean([1.5, 0.5]) == pytest.approx(0.866, abs=5e-4)


@pytest.mark.parametrize("r", EXPONENTS)
@pytest.mark.parametrize(
    ("values", "weights", "tolerance"),
    [
        ([1, 4, 7], [3, 1, 3], 2e-15),
        ([1e9, 1e9 + 1, 1e9 + 3], None, 2e-14),
        ([1e-9, 5e-9], [1e308, 1.5e308], 2e-14),
        # A logarithm near 700 is itself only known to 1e-13.
        ([1e308, 1.7e308], None, 5e-13),
        ([1e-307, 3e-305], None, 5e-13),
        ([1e-300, 1, 1e300], None, 5e-13),
        ([1e-300, 1e300], [1, 1e-30], 5e-13),
        ([1e-300, 1e300], [1e-200, 1], 5e-13),
    ],
)
def test_equals_high_precision_arithmetic(values, weights, tolerance, r):
    expected = exact(values, r, weights)
    assert pmean(values, r, weights=weights) == pytest.approx(expected, rel=tolerance, abs=0)


@given(positive, st.floats(1e-20, 100), st.sampled_from([1, -1]))
def test_equals_high_precision_arithmetic_anywhere(values, size, sign):
    r = sign * size
    assert pmean(values, r) == pytest.approx(exact(values, r), rel=1e-12, abs=0)


@given(positive, st.floats(allow_nan=False), st.floats(allow_nan=False))
def test_rises_with_the_exponent_and_stays_in_range(values, r, s):
    lower, upper = pmean(values, min(r, s)), pmean(values, max(r, s))
    assert min(values) <= lower <= upper * (1 + 1e-12) and upper <= max(values)


@pytest.mark.parametrize("r", [5e-324, -5e-324, 1e-300, 1e-289, -1e-289, 1e-100])
def test_vanishing_exponents_give_the_geometric_mean(r):
    assert pmean([1, 4], r) == pytest.approx(2, rel=1e-15)
    assert pmean([0, 4], r) == 0


def test_huge_exponents_give_the_extremes():
    assert [pmean([3, 1, 7], r) for r in (-np.inf, -1e308, 1e308, np.inf)] == [1, 1, 7, 7]


@pytest.mark.parametrize("r", ALL_EXPONENTS)
def test_zeros_give_the_limit(r):
    expected = 4 * 0.5 ** (1 / r) if r > 0 else 0
    assert pmean([0, 4], r) == pytest.approx(expected, rel=1e-12, abs=0)
    assert pmean([0, 0], r) == 0


@pytest.mark.parametrize("r", ALL_EXPONENTS)
def test_a_value_of_weight_zero_is_left_out(r):
    assert pmean([0, 2, 5, 1e308], r, weights=[0, 1, 1, 0]) == pytest.approx(pmean([2, 5], r))


@pytest.mark.parametrize("r", ALL_EXPONENTS)
def test_a_constant_is_its_own_mean(r):
    for value in (5e-324, 0.1, np.finfo(float).max):
        assert pmean([value] * 7, r) == value


@pytest.mark.parametrize("axis", [0, 1, -1, None])
@pytest.mark.parametrize("weighted", [False, True])
def test_equals_scipy(axis, weighted):
    a, w = np.random.default_rng(0).lognormal(sigma=2, size=(2, 5, 4, 3))
    options = dict(axis=axis, weights=w if weighted else None)
    for p in (-3, -0.4, 0.7, 2):
        np.testing.assert_allclose(pmean(a, p, **options), stats.pmean(a, p, **options), 1e-13)
    np.testing.assert_allclose(gmean(a, **options), stats.gmean(a, **options), 1e-13)
    np.testing.assert_allclose(hmean(a, **options), stats.hmean(a, **options), 1e-13)


def test_a_list_of_weights_runs_along_the_axis():
    a, w = np.array([[1, 2], [4, 8]]), [3, 1]
    for axis in (0, 1):
        np.testing.assert_allclose(pmean(a, 1, axis=axis, weights=w), np.average(a, axis, w))


def test_labelled_weights_must_line_up_with_the_values():
    ratios, money = pd.Series({"a": 10, "b": 40}), pd.Series({"a": 75, "b": 25})
    row, money_row = ratios.to_frame().T, money.to_frame().T
    for a, axis, weights, shuffled in [
        (ratios, 0, money, money.iloc[::-1]),
        (ratios.to_frame(), 0, money, money.iloc[::-1]),
        (row, 1, money, money.iloc[::-1]),
        (row, 1, money_row, money_row[["b", "a"]]),
    ]:
        assert hmean(a, axis, weights=weights) == pytest.approx(100 / 8.125)
        with pytest.raises(ValueError, match="same order"):
            hmean(a, axis, weights=shuffled)


@pytest.mark.parametrize(
    ("a", "p", "weights", "cause"),
    [
        ([-1, -3], -1, None, "at least 0"),
        ([1, np.nan], 1, None, "missing"),
        ([1, np.inf], 1, None, "finite"),
        ([], 1, None, "empty"),
        ([1, 2], np.nan, None, "p must"),
        ([1, 2], "2", None, "p must"),
        ([1, 2], 1, [1, -1], "weights must be at least 0"),
        ([1, 2], 1, [0, 0], "all be zero"),
        ([1, 2], 1, [1, 2, 3], "Give 2 weights"),
    ],
)
def test_bad_input_names_its_cause(a, p, weights, cause):
    with pytest.raises(ValueError, match=cause):
        pmean(a, p, weights=weights)
