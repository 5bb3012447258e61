"""Row reduction, solution sets and inverses, against exact answers, SciPy and changes of units."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import hilbert, invhilbert

from mlnotes.linalg import RowOperation, inv, row_reduce, rref, solution_set


def small_integers(count):
    """Matrices of all shapes, many of them sparse or short of rank, with wild units for each."""
    rng = np.random.default_rng(0)
    for _ in range(count):
        m, k, n = rng.integers(1, 8, 3)
        density = rng.choice([0.3, 0.6, 1])
        B, C = (rng.integers(-9, 10, s) * (rng.random(s) < density) for s in [(m, k), (k, n)])
        yield B @ C, *units(rng, m, n)


def units(rng, m, n):
    return 10 ** rng.uniform(-30, 30, (m, 1)), 10 ** rng.uniform(-30, 30, n)


def exact_hilbert(n):
    return [[Fraction(1, i + j + 1) for j in range(n)] for i in range(n)]


def test_the_form_is_reduced_and_has_the_rows_and_rank_of_the_original():
    for A, _, _ in small_integers(150):
        R, pivots = rref(A)
        rank = np.linalg.matrix_rank(A)
        assert all(type(x) is Fraction for x in R.flat)
        assert_array_equal(R[:, pivots], np.eye(len(A), rank))
        assert [np.flatnonzero(row)[0] for row in R[:rank]] == sorted(pivots)
        assert not R[rank:].any()
        assert_array_equal(A[:, pivots].astype(object) @ R[:rank], A)


def test_floats_in_any_units_agree_with_exact_work():
    for A, rows, columns in small_integers(400):
        exact, pivots = rref(A)
        R, found = rref(A * rows * columns)
        assert found == pivots
        R[: len(pivots)] *= columns[list(pivots), None] / columns
        assert_allclose(R, exact.astype(float), rtol=1e-8)  # so zeros must be exact


@pytest.mark.parametrize("rank", [30, 79, 80])
def test_the_rank_of_a_large_product(rank):
    rng = np.random.default_rng(rank)
    rows, columns = units(rng, 80, 80)
    A = rng.normal(size=(80, rank)) @ rng.normal(size=(rank, 80))
    assert rref(A * rows * columns)[1] == tuple(range(rank))


@pytest.mark.parametrize("kind", [int, float])
def test_each_state_is_an_elementary_matrix_times_the_last(kind):
    for A, _, _ in small_integers(40):
        states = list(row_reduce(A.astype(kind)))
        assert states[0].operation is None
        assert_array_equal(states[0].matrix, A)
        assert_array_equal(states[-1].matrix, rref(A.astype(kind))[0])
        for before, after in pairwise(states):
            E = after.operation.apply(np.eye(len(A), dtype=int))
            assert abs(E @ before.matrix - after.matrix).max() <= (1e-9 if kind is float else 0)
            assert (np.eye(len(A)) != E).any()


def test_an_operation_on_integers_keeps_its_fraction():
    halved = RowOperation("scale", 0, 0, Fraction(1, 2)).apply(np.array([[1, 3]]))
    assert halved.tolist() == [[0.5, 1.5]]


def test_only_a_column_of_a_without_a_pivot_is_free():
    x, N, free = solution_set([[1, 2, 0], [0, 0, 1]], [3, -2])
    assert (x.tolist(), N.T.tolist(), free) == ([3, 0, -2], [[-2, 1, 0]], (1,))


def test_a_pivot_in_the_last_column_clears_it_and_leaves_no_solution():
    augmented = np.array([[1, 2, 0, 3], [0, 0, 1, -2], [0, 0, 0, 4]])
    assert rref(augmented)[0][:, -1].tolist() == [0, 0, 1]
    assert solution_set(augmented[:, :3], augmented[:, 3]).particular is None


def test_solution_sets():
    rng = np.random.default_rng(1)
    for A, rows, columns in small_integers(100):
        rank = np.linalg.matrix_rank(A)
        for b in A @ rng.integers(-5, 6, A.shape[1]), rng.integers(-5, 6, len(A)):
            x, N, free = solution_set(A, b)
            assert (x is not None) == (np.linalg.matrix_rank(np.column_stack([A, b])) == rank)
            assert x is None or (A @ x == b).all()
            assert not (A @ N).any()
            assert_array_equal(N[list(free)], np.eye(A.shape[1] - rank))
            rescaled = solution_set(A * rows * columns, b * rows[:, 0])
            assert rescaled.free == free and (rescaled.particular is None) == (x is None)
            if x is not None:
                assert_allclose(rescaled.particular * columns, x.astype(float), rtol=1e-8)


def test_a_doubtful_entry_of_a_solution_is_kept_if_the_equations_need_it():
    H, x = hilbert(10), np.where(np.arange(10) == 4, 1e-3, 1)
    assert_allclose(H @ solution_set(H, H @ x).particular, H @ x, rtol=1e-13)


def test_hilbert_matrices():
    assert_array_equal(inv(exact_hilbert(15)), invhilbert(15, exact=True))
    assert_allclose(inv(hilbert(8)), invhilbert(8), rtol=1e-6)


def test_inverses_with_tiny_entries_in_any_units():
    rng = np.random.default_rng(2)
    gaps = np.subtract.outer(np.arange(100.0), np.arange(100))
    matrices = [np.exp(-(gaps**2) / 2), rng.permutation(np.exp(-(gaps**2)))]
    for n in rng.integers(2, 10, 150):
        shrink = np.where(rng.random((n, n)) < 0.4, 10 ** rng.uniform(-100, -8, (n, n)), 1)
        matrices.append(rng.normal(size=(n, n)) * shrink)
    for A in (A for A in matrices if np.linalg.cond(A) < 1e4):
        rows, columns = units(rng, *A.shape)
        found = inv(A * rows * columns) * columns[:, None] * rows.T
        assert_allclose(found, np.linalg.inv(A), atol=1e-8)


@pytest.mark.parametrize(
    "A",
    [
        [[1, 2], [2, 4]],
        [[0.0]],
        [[0.1 + 0.2, 0.3], [1, 1]],
        np.arange(1, 10).reshape(3, 3) / 10,
        np.arange(1, 10, dtype=np.float32).reshape(3, 3) / 10,
    ],
)
def test_a_singular_matrix_is_named_as_such(A):
    with pytest.raises(np.linalg.LinAlgError, match=f"singular.*rank is {len(A) - 1}"):
        inv(A)


def test_a_singular_matrix_does_not_reduce_to_the_identity():
    assert rref([[1, 2], [2, 4]])[0].tolist() == [[1, 2], [0, 0]]


def test_a_small_but_real_difference_is_kept():
    assert rref([[1, 1], [1, 1 + 1e-13]])[1] == (0, 1)
    assert rref([[2**63 + 1, 2**63], [-1, -1]])[1] == (0, 1)
    assert solution_set([[1.0], [1.0]], [1e-30, 2e-30]).particular is None


@pytest.mark.parametrize("dtype", ["float32", "Float32"])
def test_a_coarse_column_of_a_table_is_judged_by_its_own_precision(dtype):
    table = pd.DataFrame({"cm": [1, 2, 7], "dm": pd.Series([0.1, 0.2, 0.7], dtype=dtype)})
    assert rref(table)[1] == rref(table[["dm", "cm"]])[1] == (0,)


def test_a_coarse_right_side_does_not_blur_the_matrix():
    x, _, free = solution_set([[1, 1], [1, 1 + 2.0**-30]], np.float32([1, 2]))
    assert free == ()
    assert_allclose(x, [1 - 2**30, 2**30])


def test_containers_agree_and_are_left_alone():
    A = np.array([[2**40, 1], [3, 2**40]])
    expected = np.array([[2**40, -1], [-3, 2**40]], dtype=object) * Fraction(1, 2**80 - 3)
    for given in A, A.tolist(), [list(row) for row in A], pd.DataFrame(A):
        assert_array_equal(inv(given), expected)
    floats = A.astype(float)
    floats.flags.writeable = False
    assert_allclose(inv(floats), expected.astype(float))
    assert_array_equal(list(row_reduce(floats))[-1].matrix, np.eye(2))
    assert_array_equal(inv(np.eye(2, dtype=bool)), np.eye(2))


def doubling(n):
    """Elimination doubles the last column at each step."""
    A = np.eye(n) - np.tri(n, k=-1) * np.random.default_rng(0).uniform(0.9, 1, (n, n))
    A[:, -1] = 1
    return A


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (row_reduce, [[[1, np.nan]]], "missing"),
        (rref, [[[1, np.inf]]], "finite"),
        (rref, [[[1j]]], "real numbers"),
        (rref, [[[1, 2], [3]]], "real numbers"),
        (rref, [[1, 2]], "2 dimension"),
        (rref, [[[]]], "empty"),
        (rref, [[[10**400]]], "too large"),
        (inv, [[[1, 2]]], "square"),
        (inv, [[[1e-320]]], "overflowed"),
        (inv, [doubling(100)], "unstable"),
        (solution_set, [[[1, 2]], [1, 2]], "b has 2 entries"),
        (solution_set, [[[1, 2]], None], "b must be a vector"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)
