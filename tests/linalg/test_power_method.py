import numpy as np
import pandas as pd
import pytest
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse import linalg as arpack

from mlnotes.core import take
from mlnotes.linalg import jacobi_svd
from mlnotes.linalg.power_method import dominant_eigenpair, eigsh, power_iteration


def symmetric(values, seed=0):
    Q = np.linalg.qr(np.random.default_rng(seed).normal(size=(len(values),) * 2)).Q
    return Q * values @ Q.T


def test_the_largest_modulus_wins_and_the_iterate_flips():
    A = np.diag([-3, 2])
    assert dominant_eigenpair(A)[0] == pytest.approx(-3)
    *_, before, last = take(power_iteration(A, [1, 1]), 80)
    assert_allclose([before.x, last.x], [[-1, 0], [1, 0]], atol=1e-12)


def test_a_swap_cycles():
    states = take(power_iteration([[0, 1], [1, 0]], [1, 0]), 3)
    assert [list(s.x) for s in states] == [[1, 0], [0, 1]] * 2
    assert [(s.eigenvalue, s.residual) for s in states] == [(0, 1)] * 4


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize(
    "A",
    [[[0, 1], [1, 0]], [[0, 2], [3, 0]], [[1, -1], [1, 1]], [[1, 1], [0, 1]], [[1, 1e12], [0, 1]]],
)
def test_no_dominant_eigenvalue_is_an_error(A, unit):
    with pytest.raises(LinAlgError, match="No dominant eigenvalue"):
        dominant_eigenpair(unit * np.array(A), max_iter=500)


def test_the_rates_are_the_ratio_and_its_square():
    states = take(power_iteration(symmetric([2, 1.6, 0.3]), [1, 2, 3]), 41)
    assert states[41].residual / states[40].residual == pytest.approx(0.8, rel=1e-4)
    assert (2 - states[41].eigenvalue) / (2 - states[40].eigenvalue) == pytest.approx(0.64, 1e-3)


@pytest.mark.parametrize("seed", range(20))
def test_positive_matrices_in_any_units_match_numpy(seed):
    rng = np.random.default_rng(seed)
    A, units = rng.uniform(size=(6, 6)), 10.0 ** rng.integers(-9, 10, 6)
    value, v = dominant_eigenpair(units[:, None] * A / units)
    assert value == pytest.approx(np.abs(np.linalg.eigvals(A)).max(), rel=1e-10)
    assert_allclose(A @ (v / units), value * v / units, rtol=1e-8)
    assert v.min() > 0


def test_a_large_unit_does_not_hide_the_dominant_direction():
    assert dominant_eigenpair([[1, 1e15, 0], [0, 0, 0], [0, 0, 2]])[0] == pytest.approx(2)


@pytest.mark.parametrize("unit", [1e-200, 1e-9, 1, 1e9, 1e200])
@pytest.mark.parametrize(
    "values", [[5, -4, 2, 1, -0.1], [3, 3, 1, 1], [2, 1, 0, 0, 0], [1, 1e-6, 1e-15], [0, 0], [7]]
)
def test_deflation_recovers_a_known_spectrum(values, unit):
    for seed in range(5):
        A = symmetric(values, seed)
        found, V = eigsh(unit * A, k=len(values))
        assert_allclose(found / unit, np.sort(values), atol=1e-11)
        assert_allclose(V.T @ V, np.eye(len(values)), atol=1e-11)
        assert_allclose(A @ V, V * (found / unit), atol=1e-10)


@pytest.mark.parametrize("unit", [1e6, 1e9])
def test_one_large_unit_does_not_swamp_the_other_eigenpairs(unit):
    C = np.cov(np.random.default_rng(0).normal(size=(4, 8)))
    units = np.array([unit, 1, 1, 1])
    found, V = eigsh(units[:, None] * C * units, k=4)
    # As the unit grows, the other pairs tend to those of the covariance given the first variable.
    values, vectors = np.linalg.eigh(C[1:, 1:] - np.outer(C[0, 1:], C[0, 1:]) / C[0, 0])
    assert_allclose(found[:3], values, rtol=1e-9)
    assert_allclose(np.abs(vectors.T @ V[1:, :3]), np.eye(3), atol=1e-9)


@pytest.mark.parametrize(
    "kind",
    [np.ndarray.tolist, pd.DataFrame, sparse.csr_array, sparse.coo_matrix, arpack.aslinearoperator],
)
def test_every_kind_of_matrix_matches_scipy(kind):
    B = np.random.default_rng(0).integers(-3, 6, (12, 12))
    A = B + B.T
    assert_allclose(eigsh(kind(A), 3)[0], np.sort(arpack.eigsh(A.astype(float), 3)[0]))


@pytest.mark.parametrize("seed", range(10))
def test_eigenvalues_in_tiny_units_are_right_or_refused(seed):
    rng = np.random.default_rng(seed)
    B = rng.normal(size=(12, 4)) * 10.0 ** rng.choice([9, 0, -18, -30], 4)
    try:
        found = eigsh(B.T @ B, k=4)[0]
    except LinAlgError as error:
        assert "lost in rounding" in str(error)
    else:
        assert_allclose(found, jacobi_svd(B)[1][::-1] ** 2, rtol=1e-6)


def test_a_true_zero_beside_small_units_is_no_error():
    assert_allclose(eigsh(np.diag([1, 1e-9, 0]), k=3)[0], [0, 1e-9, 1], atol=1e-28)
    assert_allclose(eigsh(np.diag([1, 1e-40]), k=2)[0], [1e-40, 1])


def test_the_generator_needs_only_matmul():
    class Doubler:
        def __matmul__(self, x):
            return 2 * x

    assert next(power_iteration(Doubler(), [3, 4])).eigenvalue == pytest.approx(2)


def test_a_huge_sparse_matrix_stays_sparse():
    diagonal = np.r_[100, -30, np.ones(200_000)]
    assert_allclose(eigsh(sparse.diags_array(diagonal), 2)[0], [-30, 100])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dominant_eigenpair([[1, 2, 3]]), "square"),
        (lambda: dominant_eigenpair([[np.nan]]), "NaN"),
        (lambda: dominant_eigenpair(sparse.csr_array([[np.nan]])), "NaN"),
        (lambda: dominant_eigenpair(sparse.csr_array([[1j]])), "real"),
        (lambda: dominant_eigenpair([[1]], tol=0), "tol"),
        (lambda: eigsh([[1e-9, 2e-9], [0, 3e-9]], 1), "symmetric"),
        (lambda: eigsh([[1e12, 0, 0], [0, 1, 5], [0, 0, 2]], 3), "symmetric"),
        (lambda: eigsh(np.eye(2), 3), "k must be at most 2"),
        (lambda: eigsh(np.diag([3, 1, -1]), 2, max_iter=200), "No dominant"),
        (lambda: next(power_iteration(np.eye(2), [0, 0])), "zero"),
        (lambda: next(power_iteration(np.eye(2), [1, 2, 3])), "3 entries"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
