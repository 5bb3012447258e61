import warnings

import numpy as np
import pandas as pd
import pytest
import scipy.linalg
from numpy.linalg import LinAlgError
from numpy.testing import assert_allclose
from scipy.linalg import LinAlgWarning

from mlnotes.datasets import load
from mlnotes.linalg.lu_factorization import eliminate, lu, lu_steps, solve
from mlnotes.linalg.qr_factorization import householder, lstsq, qr, reflect_column
from mlnotes.linalg.triangular import solve_triangular


@pytest.mark.parametrize("n", [1, 2, 5, 30])
def test_lu_and_its_solvers_match_scipy(n):
    rng = np.random.default_rng(n)
    A = rng.normal(size=(n, n))
    for ours, theirs in zip(lu(A), scipy.linalg.lu(A), strict=True):
        assert_allclose(ours, theirs, atol=1e-12)
    for state in list(lu_steps(A)):
        assert_allclose(state.L @ state.U, A[state.order], atol=1e-12)
        assert np.abs(state.L).max() == 1
    for b in rng.normal(size=n), rng.normal(size=(n, 3)), np.zeros(n):
        assert_allclose(solve(A, b), scipy.linalg.solve(A, b), rtol=1e-9)
        for T, lower in (np.tril(A), True), (np.triu(A), False):
            expected = scipy.linalg.solve_triangular(T, b, lower=lower)
            assert_allclose(solve_triangular(T, b, lower=lower), expected, rtol=1e-9)


def test_pivoting_is_needed():
    with pytest.raises(LinAlgError, match="swapped"):
        list(lu_steps([[0, 1], [1, 0]], pivoting=False))
    A = [[1e-20, 1], [1, 1]]
    *_, last = lu_steps(A, pivoting=False)
    assert list(solve_triangular(last.U, solve_triangular(last.L, [1, 2], lower=True))) == [0, 1]
    assert_allclose(solve(A, [1, 2]), [1, 1])
    assert_allclose(solve([[1, 1e20], [1, 1]], [1e20, 2]), [1, 1])
    assert_allclose(solve([[1e20, 1], [1e40, 1]], [1, 2]), [1e-40, 1])


def test_solve_ignores_the_units_of_rows_and_columns():
    rng = np.random.default_rng(0)
    for _ in range(200):
        A = rng.integers(-2, 3, (5, 5))
        x, (rows, columns) = rng.uniform(1, 2, 5), 10.0 ** rng.integers(-9, 10, (2, 5))
        scaled, b = rows[:, None] * A * columns, rows * (A @ x)
        if round(np.linalg.det(A)):
            assert_allclose(solve(scaled, b) * columns, x, rtol=1e-9)
        else:
            with pytest.raises(LinAlgError, match="singular"):
                solve(scaled, b)


@pytest.mark.parametrize("n", [2, 3, 6, 25])
def test_dependent_columns_are_factorized_but_never_solved(n):
    rng = np.random.default_rng(n)
    for _ in range(30):
        A = rng.normal(size=(n, n - 1)) @ rng.normal(size=(n - 1, n))
        P, L, U = lu(A)
        assert_allclose(P @ L @ U, A, atol=1e-12)
        assert_allclose(np.matmul(*qr(A)), A, atol=1e-12)
        for solver in solve, lstsq:
            with pytest.raises(LinAlgError, match=r"singular|rank"):
                solver(A * 10.0 ** rng.integers(-9, 10, n), A.sum(axis=1))


@pytest.mark.parametrize("n", range(2, 16))
def test_a_hilbert_system_is_right_or_says_so(n):
    exact = scipy.linalg.invhilbert(n)[:, 0]
    for solver in solve, lambda A, b: lstsq(A, b)[0]:
        try:
            with warnings.catch_warnings(action="error"):
                x = solver(scipy.linalg.hilbert(n), np.eye(n)[0])
        except (LinAlgError, LinAlgWarning):
            assert n > 8
        else:
            assert_allclose(x, exact, rtol=1e-4)


def test_growth_during_elimination_is_reported():
    A = np.eye(60) - np.tri(60, k=-1)
    A[:, -1] = 1
    with pytest.warns(LinAlgWarning, match="grew"):
        solve(A, A @ np.random.default_rng(0).normal(size=60))


def test_a_large_residual_on_nearly_equal_columns_is_reported():
    with pytest.warns(LinAlgWarning, match="ill-conditioned"):
        lstsq([[1, 1], [1e-8, 0], [0, 1e-8], [0, 0]], [2, 1e-8, 1e-8, 1])


@pytest.mark.parametrize("mode", ["reduced", "complete"])
@pytest.mark.parametrize("shape", [(1, 1), (5, 1), (7, 3), (4, 4), (3, 6)])
@pytest.mark.parametrize("unit", [1e-200, 1, 1e200])
def test_qr_matches_numpy(shape, mode, unit):
    A = np.random.default_rng(0).normal(size=shape)
    (Q, R), expected = qr(unit * A, mode), np.linalg.qr(A, mode)
    assert_allclose(Q, expected.Q, atol=1e-13)
    assert_allclose(R / unit, expected.R, atol=1e-13)
    for k, state in enumerate(list(householder(A))):
        assert_allclose(state.R.T @ state.R, A.T @ A, atol=1e-13)
        assert not np.tril(state.R, -1)[:, :k].any()


@pytest.mark.parametrize("shape", [(9,), (9, 2), (4,)])
def test_lstsq_matches_numpy_in_any_units(shape):
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(shape[0], 4)), rng.normal(size=shape)
    expected = np.linalg.lstsq(A, b)
    for ours, theirs in zip(lstsq(A, b), expected, strict=True):
        assert_allclose(ours, theirs, strict=False)
        assert np.shape(ours) == np.shape(theirs)
    units = np.array([1e-9, 1e9, 1e-100, 1e100])
    assert_allclose(lstsq(A * units, b)[0].T * units, expected[0].T)


def test_longley_matches_the_certified_values_of_nist():
    table = load("longley")
    y = table.pop("employed")
    certified = [-3482258.63459582, 15.0618722713733, -0.035819179292591, -2.02022980381683]
    certified += [-1.03322686717359, -0.0511041056535807, 1829.15146461355]
    x, squares, *_ = lstsq(np.column_stack([np.ones(16), table]), y)
    assert_allclose(x, certified, rtol=1e-9)
    assert_allclose(np.sqrt(squares / 9), 304.854073561965, rtol=1e-9)


def test_wampler2_matches_the_certified_values_of_nist():
    A, certified = np.vander(np.arange(21), 6, increasing=True), 0.1 ** np.arange(6)
    assert_allclose(lstsq(A, (A @ certified).round(5))[0], certified, rtol=1e-10)


@pytest.mark.parametrize("solver", [solve, lambda A, b: lstsq(A, b)[0]])
def test_single_precision_is_not_taken_as_exact(solver):
    singular = np.arange(1, 10, dtype=np.float32).reshape(3, 3) / 10
    for A in singular, pd.DataFrame(singular):
        with pytest.raises(LinAlgError, match="within rounding"):
            solver(A, [1, 0, 0])
    H = scipy.linalg.hilbert(4)
    for A, b in (np.float32(H), H.sum(axis=1)), (H, np.float32(H.sum(axis=1))):
        with pytest.warns(LinAlgWarning, match="precision of its data"):
            solver(A, b)
    assert_allclose(solver(np.float32([[2, 1], [1, 3]]), np.float32([3, 4])), [1, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lu([[1, 2]]), "square"),
        (lambda: solve([[1, 2]], [1]), "square"),
        (lambda: solve(np.eye(2), [1, 2, 3]), "2 rows"),
        (lambda: solve(np.eye(2), [1, np.nan]), "NaN"),
        (lambda: solve([[1, 2], [2, 4]], [1, 2]), "singular"),
        (lambda: solve_triangular([[1, 2], [0, 0]], [1, 2]), "pivot 1 is zero"),
        (lambda: solve_triangular([[1, 0], [5, 1]], [1, 1]), "upper triangular"),
        (lambda: solve_triangular([[1, 5], [0, 1]], [1, 1], lower=True), "lower triangular"),
        (lambda: solve_triangular([[1e-200]], [1e200]), "overflows"),
        (lambda: qr([[np.inf]]), "finite"),
        (lambda: qr([[1]], "full"), "mode"),
        (lambda: qr([[1e308], [1e308]]), "overflow"),
        (lambda: lu([[1e308, 1e308], [-1e308, 1e308]]), "overflow"),
        (lambda: solve([[1e-200]], [1e200]), "overflow"),
        (lambda: lstsq([[1, 2]], [1]), "only 1 rows"),
        (lambda: lstsq([[1, 0, 2], [1, 5, 2], [1, 7, 2]], [1, 2, 3]), r"columns \[0, 2\]"),
        (lambda: lstsq(np.zeros((3, 2)), [1, 2, 3]), "rank 0"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("layout", ["C", "F"])
def test_steps_in_place_work_however_the_matrix_is_stored(layout):
    A = np.array([[1.0, 2, 3], [4, 5, 6], [7, 8, 10]])
    M, R, order = A.copy(layout), A.copy(layout), np.arange(3)
    for k in range(2):
        eliminate(M, order, k)
        reflect_column(R, k)
    assert_allclose(M, scipy.linalg.lu_factor(A)[0])
    assert_allclose(R, np.linalg.qr(A).R)
