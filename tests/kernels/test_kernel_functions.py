"""Kernels on vectors and strings, and their choice by name."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from scipy.stats import multivariate_normal
from sklearn.metrics import pairwise

from mlnotes.kernels import (
    cosine_kernel,
    gaussian_kernel,
    linear_kernel,
    make_kernel,
    polynomial_kernel,
    rbf_kernel,
    squared_kernel_distances,
    string_kernel,
)

rng = np.random.default_rng(0)
X, Y = rng.integers(0, 200, (30, 3)) / 64, rng.integers(0, 200, (7, 3)) / 64
SIGMA = np.array([[2, 1, 0], [1, 3, -1], [0, -1, 1.0]])
anisotropic = partial(gaussian_kernel, covariance=SIGMA)
KERNELS = [linear_kernel, polynomial_kernel, rbf_kernel, cosine_kernel, anisotropic]


@pytest.mark.parametrize("name", ["linear", "poly", "rbf", "cosine"])
@pytest.mark.parametrize("gamma", [0.3, None, "auto", "scale"])
def test_named_kernels_match_scikit_learn(name, gamma):
    number = {0.3: 0.3, "scale": 1 / (3 * X.var())}.get(gamma, 1 / 3)
    peer = partial(
        pairwise.pairwise_kernels, metric=name, filter_params=True, gamma=number, degree=4, coef0=2
    )
    kernel = pickle.loads(pickle.dumps(make_kernel(name, X, gamma=gamma, degree=4, coef0=2)))
    np.testing.assert_allclose(kernel(Y, X), peer(Y, X))
    np.testing.assert_allclose(kernel.diagonal(X), peer(X).diagonal())


def test_products_in_blocks_equal_whole_products():
    many = np.random.default_rng(1).normal(size=(500, 3))
    kernel = make_kernel("linear", many, centre=True)
    np.testing.assert_allclose(kernel.times(many, many, many), kernel(many, many) @ many)
    np.testing.assert_allclose(kernel.diagonal(many), kernel(many, many).diagonal())
    assert kernel.times(Y, many[:0], np.ones(0)).tolist() == [0] * 7


@pytest.mark.parametrize("kernel", KERNELS)
def test_gram_matrices_are_positive_semidefinite(kernel):
    K = kernel(X)
    np.testing.assert_allclose(K, K.T)
    assert np.linalg.eigvalsh(K)[0] > -1e-12 * K.max()


@pytest.mark.parametrize("kernel", KERNELS)
def test_other_forms_of_input_give_the_same(kernel):
    whole = 64 * X
    for form in (whole.astype(np.uint8), whole.astype("f4"), whole.tolist(), pd.DataFrame(whole)):
        np.testing.assert_allclose(kernel(form), kernel(whole))


def test_anisotropic_kernel_is_a_normal_density_with_peak_one_in_any_units():
    density = multivariate_normal(cov=SIGMA).pdf
    expected = density(X[:, None] - Y) / density(np.zeros(3))
    units = np.array([1e-9, 1, 1e9])
    scaled = gaussian_kernel(X * units, Y * units, covariance=SIGMA * np.outer(units, units))
    np.testing.assert_allclose([anisotropic(X, Y), scaled], [expected, expected])


def test_large_offsets_cost_nothing():
    for kernel in (rbf_kernel, anisotropic):
        np.testing.assert_array_equal(kernel(X + 1e12, Y + 1e12), kernel(X, Y))
    for name in ("linear", "rbf"):
        near, far = (make_kernel(name, Z, centre=True)(Z, Z) for Z in (X, X + 1e12))
        np.testing.assert_array_equal(near, far)


def test_cosine_ignores_length_and_gives_an_empty_document_zero():
    np.testing.assert_allclose(cosine_kernel(X * 1e-200, Y * 1e200), cosine_kernel(X, Y))
    assert cosine_kernel([[0, 0], [0, 2]]).tolist() == [[0, 0], [0, 1]]


def test_small_cases():
    assert rbf_kernel([[0]], [[1]], gamma=1 / 2).item() == pytest.approx(0.6065, abs=5e-5)
    assert np.linalg.eigvalsh(linear_kernel([[1], [-1]])) == pytest.approx([0, 2])
    assert string_kernel(["abab"], ["ab"], length=dict.fromkeys(range(1, 5), 1)) == 6
    assert squared_kernel_distances(linear_kernel([[0, 0], [3, 4]])).tolist() == [[0, 25], [25, 0]]


@given(st.lists(st.text("abé ", max_size=8), min_size=1, max_size=3), st.integers(1, 4))
def test_string_kernel_counts_pairs_of_matching_windows(texts, k):
    def matches(x, y):
        starts = [(i, j) for i in range(len(x) - k + 1) for j in range(len(y) - k + 1)]
        return sum(x[i : i + k] == y[j : j + k] for i, j in starts)

    expected = np.array([[matches(x, y) for y in texts] for x in texts])
    np.testing.assert_array_equal(string_kernel(pd.Series(texts), length=k), expected)
    np.testing.assert_array_equal(
        string_kernel(texts, texts[:1], length={k: 2}), 2 * expected[:, :1]
    )


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rbf_kernel([[np.nan]]), "NaN"),
        (lambda: rbf_kernel(X, Y[:, :2]), "features"),
        (lambda: rbf_kernel(X, gamma=0), "gamma"),
        (lambda: cosine_kernel(csr_array(X)), "sparse"),
        (lambda: linear_kernel(X * 1e200), "overflow"),
        (lambda: linear_kernel(pd.DataFrame(X), pd.DataFrame(X)[[2, 1, 0]]), "same order"),
        (lambda: polynomial_kernel(X, degree=500), "overflow"),
        (lambda: polynomial_kernel(X, degree=2.5), "whole"),
        (lambda: polynomial_kernel(X, coef0=-1), "coef0"),
        (lambda: gaussian_kernel(X, covariance=np.ones((3, 3))), "positive definite"),
        (lambda: gaussian_kernel(X, covariance=np.triu(SIGMA)), "symmetric"),
        (lambda: gaussian_kernel(X, covariance=[1, 0, 1]), "above 0"),
        (lambda: make_kernel("sigmoid", X), "kernel must be"),
        (lambda: make_kernel("rbf", X, gamma="wide"), "gamma"),
        (lambda: make_kernel("rbf", X * 1e-200), "Rescale"),
        (lambda: make_kernel(lambda a, b: 1.0, X)(X, Y), "two tables"),
        (lambda: anisotropic(pd.DataFrame(X), covariance=pd.Series(1, [2, 1, 0])), "same order"),
        (lambda: squared_kernel_distances([[1, 0], [1, 1]]), "symmetric"),
        (lambda: string_kernel("abab"), "list of strings"),
        (lambda: string_kernel({"title": "abab"}), "list of strings"),
        (lambda: string_kernel(pd.DataFrame({"text": ["ab"]})), "one column"),
        (lambda: string_kernel(["ab", None]), "missing"),
        (lambda: string_kernel(["ab"], length=0), "length"),
        (lambda: string_kernel(["ab"], length={1: -1}), "weight"),
        (lambda: squared_kernel_distances([[1, 2], [2, 1]]), "Mercer"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


@pytest.mark.parametrize("kernel", ["rbf", "poly"])
@pytest.mark.parametrize("offset", [2000, 1e9])
def test_the_default_width_refuses_a_column_far_from_the_others(kernel, offset):
    with pytest.raises(ValueError, match="pools all the columns"):
        make_kernel(kernel, X + [0, 0, offset])
    assert make_kernel(kernel, X + offset).gamma == pytest.approx(1 / (3 * X.var()))
