import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse.linalg import splu

from mlnotes.sparsity import fused_lasso, grid_edges
from mlnotes.sparsity.fill_in import _too_costly, column_counts
from mlnotes.sparsity.fusion import edge_differences


@pytest.mark.parametrize(
    "edges", [grid_edges(15, 20), np.random.default_rng(0).integers(300, size=(700, 2))]
)
def test_the_count_is_that_of_the_real_factor(edges):
    D = edge_differences(edges, 300)
    factors = splu(sparse.csc_array(sparse.eye_array(300) + D.T @ D))
    assert sum(column_counts(D)) == sparse.tril(factors.L, -1).count_nonzero()


def test_the_count_does_not_depend_on_the_weights_of_the_edges():
    D = sparse.random_array((600, 1200), density=1 / 600, rng=0, format="csr")
    assert list(column_counts(1e9 * D)) == list(column_counts(D))


def test_many_short_columns_cost_less_than_a_few_long_ones():
    assert not _too_costly([1000] * 100_000)
    assert _too_costly(range(10_100, 0, -1))
    assert _too_costly([1000] * 200_000)


def test_a_large_tree_is_not_refused():
    children = np.arange(1, 12_000)
    y = np.arange(12_000) % 2
    w = fused_lasso(y, l2=1e-4, edges=np.c_[children, children // 2])
    assert_allclose(w, y, atol=1e-3)
