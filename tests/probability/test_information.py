import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats
from sklearn import metrics

from mlnotes.datasets import load
from mlnotes.probability import (
    cross_entropy,
    entropy,
    kl_divergence,
    mutual_information,
    symmetric_uncertainty,
)

FAIR, BENT = [0.5, 0.5], [0.9, 0.1]
weights = arrays(int, 5, elements=st.integers(0, 9)).filter(np.any)
tables = arrays(int, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 9))


@given(weights, weights)
def test_against_scipy_with_zeros(u, v):
    p, q = u / u.sum(), v / v.sum()
    H, KL = stats.entropy(p, base=2), stats.entropy(p, q, base=2)
    assert entropy(p) == pytest.approx(H)
    assert kl_divergence(p, q) == pytest.approx(KL)
    assert cross_entropy(p, q) == pytest.approx(H + KL)
    assert kl_divergence(p, q) >= 0 == kl_divergence(p, p)


def test_known_values_are_in_bits():
    assert (entropy(FAIR), entropy(np.full(8, 1 / 8))) == (1, 3)
    assert str(entropy([1, 0])) == "0.0"
    assert kl_divergence(FAIR, BENT) == pytest.approx(0.7370, abs=5e-5)
    assert kl_divergence(BENT, FAIR) == pytest.approx(0.5310, abs=5e-5)
    assert cross_entropy(FAIR, BENT) == pytest.approx(1.7370, abs=5e-5)
    assert kl_divergence(FAIR, [1, 0]) == cross_entropy(FAIR, [1, 0]) == math.inf


def test_kl_is_the_rate_at_which_a_histogram_becomes_unlikely():
    rates = [-stats.binom.logpmf(n // 2, n, 0.9) / n / np.log(2) for n in (1000, 10**8)]
    assert rates[0] == pytest.approx(0.7423, abs=5e-5)
    assert rates[1] == pytest.approx(kl_divergence(FAIR, BENT), abs=1e-6)


def test_the_smallest_float_is_not_zero():
    assert kl_divergence(FAIR, [1, 5e-324]) == 536


def test_single_precision_is_accepted():
    assert entropy(np.full(10, 0.1, dtype=np.float32)) == pytest.approx(np.log2(10))


@given(tables.filter(np.any))
def test_table_and_labels_against_scikit_learn_and_kl(counts):
    x, y = np.indices(counts.shape).reshape(2, -1).repeat(counts.ravel(), axis=1)
    joint = counts / counts.sum()
    expected = pytest.approx(metrics.mutual_info_score(x, y) / np.log(2), abs=1e-12)
    assert mutual_information(joint) == expected
    assert mutual_information(joint.T) == expected
    assert mutual_information(x, y.astype(str)) == expected
    assert kl_divergence(joint, np.outer(joint.sum(axis=1), joint.sum(axis=0))) == expected
    assert 0 <= symmetric_uncertainty(joint) <= 1
    if np.count_nonzero(counts) > 1:  # scikit-learn scores two constants as 1
        score = metrics.normalized_mutual_info_score(x, y)
        assert symmetric_uncertainty(x, y) == pytest.approx(score, abs=1e-12)


@pytest.mark.parametrize("counts", [[[999], [1]], [[999, 1]], [[5]], [[1] * 7], [[0, 3], [0, 4]]])
def test_a_constant_shares_nothing(counts):
    """The first table shows the fault in scikit-learn's bug report 13836."""
    joint = np.divide(counts, np.sum(counts))
    assert mutual_information(joint) == symmetric_uncertainty(joint) == 0


def test_dependence_without_correlation():
    assert mutual_information([-1, 0, 1], [1, 0, 1]) == pytest.approx(0.9183, abs=5e-5)


@pytest.mark.parametrize("wrap", [list, np.array, pd.Series, pd.DataFrame, pd.Categorical])
def test_strings_in_any_container(wrap):
    birds = load("penguins")
    expected = mutual_information(pd.crosstab(birds.species, birds.island, normalize=True))
    x, y = wrap(birds.species.tolist()), wrap(birds.island.tolist())
    assert mutual_information(x, y) == pytest.approx(expected)


def test_labels_of_mixed_type_stay_apart():
    assert mutual_information([1, "1"], ["None", "nan"]) == 1


def test_many_labels_need_no_square_table():
    ids = np.arange(2**17)
    assert mutual_information(ids, ids[::-1]) == pytest.approx(17)


@pytest.mark.parametrize(
    "function, arguments, cause",
    [
        (entropy, ([1, 1],), "sum to 1, not 2"),
        (entropy, ([1.5, -0.5],), "at least 0"),
        (entropy, ([np.nan, 1],), "missing"),
        (cross_entropy, (FAIR, [0.5, 0.4]), "q must sum to 1"),
        (kl_divergence, (FAIR, [1]), "one shape"),
        (kl_divergence, (pd.Series(BENT, ["a", "b"]), pd.Series(BENT, ["b", "a"])), "same order"),
        (mutual_information, ([[0.5, 0.2], [0.1, 0.1]],), "sum to 1"),
        (mutual_information, ([[0, 0]],), "not 0"),
        (mutual_information, (pd.DataFrame(dict(x=[0, 1], y=[0, 1])),), "no second column"),
        (mutual_information, (pd.crosstab(np.r_[0, 1], np.r_[0, 1], margins=True),), "sum to 1"),
        (mutual_information, (FAIR,), "2 dimension"),
        (mutual_information, ([1, 2], [1]), "one length"),
        (mutual_information, ([], []), "column of labels"),
        (mutual_information, (["a", np.nan], [1, 2]), "x has missing"),
        (mutual_information, ([1, 2], ["a", None]), "y has missing"),
        (mutual_information, (np.ma.array([1, 2], mask=[0, 1]), [1, 2]), "x has missing"),
        (symmetric_uncertainty, ([0.31, 0.72], [1, 2]), "bins"),
    ],
)
def test_bad_input_names_the_cause(function, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        function(*arguments)


@pytest.mark.parametrize("kinds", [[-128, 0, 127], [-(2**63), 0, 2**63 - 1], [2**62, 2**62 + 1]])
def test_integer_labels_may_be_close_or_far_apart(kinds):
    x, y = np.random.default_rng(0).integers(len(kinds), size=(2, 300))
    labels = np.array(kinds, dtype=np.int8 if kinds[-1] == 127 else np.int64)
    expected = metrics.mutual_info_score(x, y) / math.log(2)
    assert mutual_information(labels[x], labels[y]) == pytest.approx(expected)
