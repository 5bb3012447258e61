"""Kernel PCA and kernel nearest neighbours, against scikit-learn and explicit features."""

import tracemalloc

import numpy as np
import pytest
from scipy.special import ive
from sklearn import decomposition
from sklearn.exceptions import ConvergenceWarning
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from mlnotes.kernels import KernelNeighborsClassifier, KernelPCA, kernel_pca, rbf_kernel
from mlnotes.linalg import PCA

rng = np.random.default_rng(0)
X, NEW = (np.round(rng.normal(size=(n, 3)) * [1, 2, 3] * 1024) / 1024 for n in (60, 20))
LABELS = rng.choice(["ash", "elm", "oak"], 60)
MANY = rng.normal(size=(400, 3))
BOTH = [KernelPCA, KernelNeighborsClassifier]


def products(Z):
    return np.einsum("ij,ik->ijk", Z, Z).reshape(len(Z), -1)


def assert_same_up_to_sign(A, B):
    np.testing.assert_allclose(A * np.sign((A * B).sum(axis=0)), B, atol=1e-7 * np.abs(B).max())


@pytest.fixture
def unstored(monkeypatch):
    monkeypatch.setattr(kernel_pca, "MOST_STORED_ROWS", 300)


@parametrize_with_checks([KernelPCA(), KernelPCA(2, kernel="rbf"), KernelNeighborsClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.usefixtures("unstored")
@pytest.mark.parametrize("data", [X, MANY], ids=["stored", "unstored"])
@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "cosine"])
def test_components_match_scikit_learn(kernel, data):
    ours = KernelPCA(3, kernel=kernel)
    scores = ours.fit_transform(data)
    peer = decomposition.KernelPCA(3, kernel=kernel, eigen_solver="dense").fit(data)
    np.testing.assert_allclose(ours.eigenvalues_, peer.eigenvalues_)
    assert_same_up_to_sign(ours.transform(NEW), peer.transform(NEW))
    np.testing.assert_allclose(ours.transform(data), scores, atol=1e-7)


def test_kernel_pca_is_pca_of_the_features():
    ours = KernelPCA(kernel="poly", degree=2, gamma=1, coef0=0).fit(X)
    assert_same_up_to_sign(ours.transform(NEW), PCA(6).fit(products(X)).transform(products(NEW)))


def test_the_matrix_is_centred():
    model = KernelPCA(kernel="precomputed").fit(np.outer([9, 10, 11], [9, 10, 11]))
    assert model.eigenvalues_ == pytest.approx([2])  # 302 if it were not


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets(unit, offset):
    A, B = X * unit + offset, NEW * unit + offset
    for kernel, factor in [("linear", unit), ("rbf", 1)]:
        model = KernelPCA(3, kernel=kernel, gamma="scale")
        assert_same_up_to_sign(model.fit(A).transform(B) / factor, model.fit(X).transform(NEW))
        voter = KernelNeighborsClassifier(kernel=kernel).fit(A, LABELS)
        euclid = KNeighborsClassifier().fit(X, LABELS).kneighbors(NEW)[1]
        np.testing.assert_array_equal(voter.neighbours(B), euclid)


@pytest.mark.usefixtures("unstored")
@pytest.mark.parametrize("n", [50, 400])
def test_components_beyond_the_rank_score_zero(n):
    line = np.column_stack([MANY[:n, 0], 2 * MANY[:n, 0], np.full(n, 0.1)])
    with pytest.warns(UserWarning, match="after number 1 score 0"):
        model = KernelPCA(3).fit(line)
    assert model.eigenvalues_ == pytest.approx([5 * n * line[:, 0].var(), 0, 0])
    assert not model.transform(NEW)[:, 1:].any()


def test_components_lost_in_rounding_are_reported():
    for count in (None, 2):
        with pytest.raises(ValueError, match="column of X is lost"):
            KernelPCA(count).fit(X * [1e9, 1, 1])
    assert KernelPCA(1).fit(X * [1e9, 1, 1]).eigenvalues_ == pytest.approx(60e18 * X[:, 0].var())
    with pytest.warns(UserWarning, match="lost in rounding"):
        KernelPCA(6, kernel="poly", degree=2, coef0=0).fit(X + 1e5)


@pytest.mark.parametrize("d", [3, 200])  # the flat spectrum of the second makes iteration give up
def test_a_few_components_of_many_rows_are_those_of_the_whole_factorization(d):
    data = np.random.default_rng(d).normal(size=(300, d))
    ours = KernelPCA(2, kernel="rbf").fit(data).transform(data + 0.1)
    peer = decomposition.KernelPCA(2, kernel="rbf", eigen_solver="dense").fit(data)
    assert_same_up_to_sign(ours, peer.transform(data + 0.1))


def test_both_of_a_tied_pair_of_components_are_found():
    angles = np.arange(400) * np.pi / 200
    model = KernelPCA(2, kernel="rbf", gamma=1).fit(np.c_[np.cos(angles), np.sin(angles)])
    assert model.eigenvalues_ == pytest.approx([400 * ive(1, 2)] * 2)


def test_single_precision_adds_no_components():
    assert len(KernelPCA(kernel="precomputed").fit((X @ X.T).astype("f4")).eigenvalues_) == 3


@pytest.mark.parametrize("kernel", ["poly", "cosine"])
def test_neighbours_lost_in_rounding_are_refused_but_true_ties_are_not(kernel):
    model = KernelNeighborsClassifier(1, kernel=kernel, degree=2, coef0=0)
    two_far_groups = X + np.repeat([[1e9, 0, 0], [0, 1e9, 0]], 30, axis=0)
    with pytest.raises(ValueError, match="lost in rounding"):
        model.fit(two_far_groups, LABELS)
    twins = np.vstack([X, -X if kernel == "poly" else 3 * X])
    assert model.fit(twins, np.tile(LABELS, 2)).score(X, LABELS) == 1


@pytest.mark.usefixtures("unstored")
@pytest.mark.parametrize("n", [50, 200, 400])
def test_tied_eigenvalues(n):
    assert KernelPCA(2, kernel="rbf").fit(MANY[:n] * 1e9).eigenvalues_ == pytest.approx([1, 1])


@pytest.mark.usefixtures("unstored")
def test_the_cap_warns():
    with pytest.warns(ConvergenceWarning, match="1 passes"):
        KernelPCA(2, kernel="rbf", max_iter=1).fit(MANY)


@pytest.mark.parametrize("most_stored", [4000, 100])
def test_small_components_survive_beside_a_huge_one(monkeypatch, most_stored):
    monkeypatch.setattr(kernel_pca, "MOST_STORED_ROWS", most_stored)
    data = np.random.default_rng(1).normal(size=(700, 60)) * np.r_[2e6, np.ones(59)]
    expected = np.linalg.svd(data - data.mean(axis=0), compute_uv=False)[:3] ** 2
    np.testing.assert_allclose(KernelPCA(3).fit(data).eigenvalues_, expected, rtol=1e-3)


def test_a_matrix_in_single_precision_gives_the_same_components():
    K = rbf_kernel(np.random.default_rng(1).normal(size=(300, 17)), gamma=1).astype(np.float32)
    ours = KernelPCA(2, kernel="precomputed").fit_transform(K)
    peer = decomposition.KernelPCA(2, kernel="precomputed", eigen_solver="dense")
    np.testing.assert_allclose(abs(ours), abs(peer.fit_transform(K.astype(float))), atol=1e-5)


def test_a_large_matrix_is_never_stored():
    data = np.random.default_rng(1).normal(size=(4500, 2))
    tracemalloc.start()
    KernelPCA(2).fit(data).transform(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 4500**2 / 5
    with pytest.raises(ValueError, match="n_components must be at most 100"):
        KernelPCA().fit(data)


def test_neighbours_are_those_of_the_features():
    ours = KernelNeighborsClassifier(4, kernel="poly", degree=2, coef0=0).fit(X, LABELS)
    peer = KNeighborsClassifier(4).fit(products(X), LABELS)
    np.testing.assert_array_equal(ours.neighbours(NEW), peer.kneighbors(products(NEW))[1])
    np.testing.assert_array_equal(ours.predict_proba(NEW), peer.predict_proba(products(NEW)))
    np.testing.assert_array_equal(ours.predict(NEW), peer.predict(products(NEW)))


@pytest.mark.parametrize(("far", "kind"), [(1e9, float), (3e3, np.float32)])
@pytest.mark.parametrize("first", [30, 50])
def test_a_matrix_that_has_lost_the_small_distances_is_refused(far, kind, first):
    A = X + far * (np.arange(60) >= first)[:, None] * [1, 0, 0]
    model = KernelNeighborsClassifier(3, kernel="precomputed")
    with pytest.raises(ValueError, match="lost in rounding"):
        model.fit((A @ A.T).astype(kind), LABELS)
    twins = np.tile(X, (5, 1))
    K = (twins @ twins.T).astype(kind)
    assert model.fit(K, np.tile(LABELS, 5)).score(K[:60], LABELS) == 1


def test_rounding_on_the_diagonal_does_not_outweigh_a_narrow_kernel():
    K = rbf_kernel(X, gamma=10) + np.diag(np.arange(60) % 2 * 2e-16)
    model = KernelNeighborsClassifier(3, kernel="precomputed").fit(K, LABELS)
    euclid = KNeighborsClassifier(3).fit(X, LABELS).kneighbors(NEW)[1]
    np.testing.assert_array_equal(model.neighbours(rbf_kernel(NEW, X, gamma=10)), euclid)


def test_of_twins_with_many_columns_the_earlier_wins():
    wide = np.random.default_rng(2).normal(size=(91, 37))
    model = KernelNeighborsClassifier(3).fit(np.tile(wide[:61], (3, 1)), np.arange(183) % 2)
    assert np.all(np.diff(model.neighbours(wide[61:])) == 61)


@pytest.mark.parametrize("d", [2, 20])
@pytest.mark.parametrize("k", [1, 7, 333])
def test_neighbours_are_those_of_a_full_sort(d, k):
    table = np.random.default_rng(3).integers(4, size=(483, d))
    A, B = table[:333], table[333:]
    expected = np.argsort(((B[:, None] - A) ** 2).sum(axis=2), kind="stable")[:, :k]
    model = KernelNeighborsClassifier(k).fit(A, np.arange(333) % 2)
    np.testing.assert_array_equal(model.neighbours(B), expected)


def test_of_equal_distances_the_earlier_row_wins():
    model = KernelNeighborsClassifier(3).fit([[1], [-1], [1], [0], [-1]], list("abcde"))
    assert model.neighbours([[0]]).tolist() == [[3, 0, 1]]


@pytest.mark.parametrize(
    ("Model", "method"), list(zip(BOTH, ["transform", "neighbours"], strict=True))
)
def test_names_functions_and_matrices_agree(Model, method):
    expected = getattr(Model(3, kernel="rbf").fit(X, LABELS), method)(NEW)
    function = Model(3, kernel=rbf_kernel).fit(X, LABELS)
    matrix = Model(3, kernel="precomputed").fit(rbf_kernel(X), LABELS)
    np.testing.assert_allclose(getattr(function, method)(NEW), expected)
    np.testing.assert_allclose(getattr(matrix, method)(rbf_kernel(NEW, X)), expected)


@pytest.mark.parametrize("Model", BOTH)
@pytest.mark.parametrize(
    ("kernel", "data", "cause"),
    [
        ("poly", X + 1e9, "Standardize"),
        ("poly", X * 1e-9, "Standardize"),
        ("cosine", X + 1e9, "Standardize"),
        ("linear", np.full((60, 2), 0.1), "apart"),
        ("linear", X * 1e200, "Rescale"),
        ("precomputed", (X + 1e9) @ (X + 1e9).T, "apart"),
        ("precomputed", X, "square"),
        ("precomputed", np.tri(60), "symmetric"),
        (lambda A, B: np.tanh(A @ B.T), X, "Mercer"),
    ],
)
def test_refusals(Model, kernel, data, cause):
    with pytest.raises(ValueError, match=cause):
        Model(2, kernel=kernel).fit(data, LABELS)


def test_a_kernel_too_wide_to_see_the_data_is_refused():
    with pytest.raises(ValueError, match="gamma"):
        KernelPCA(2, kernel="rbf").fit(X * 1e-9)


def test_a_gram_matrix_of_wide_clustered_rows_is_exactly_symmetric():
    chance = np.random.default_rng(0)
    K = rbf_kernel(chance.normal(size=(300, 17)) + 7 * chance.integers(3, size=(300, 1)))
    np.testing.assert_array_equal(K, K.T)
