import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.sparse.linalg import splu

from mlnotes.sparsity import fused_lasso, grid_edges
from mlnotes.sparsity.fill_in import fill_in
from mlnotes.sparsity.fusion import edge_differences


@pytest.mark.parametrize(
    "edges", [grid_edges(15, 20), np.random.default_rng(0).integers(300, size=(700, 2))]
)
def test_the_count_is_that_of_the_real_factor(edges):
    D = edge_differences(edges, 300)
    factors = splu(sparse.csc_array(sparse.eye_array(300) + D.T @ D))
    assert fill_in(D) == sparse.tril(factors.L, -1).count_nonzero()


def test_a_large_tree_is_not_refused():
    children = np.arange(1, 12_000)
    y = np.arange(12_000) % 2
    w = fused_lasso(y, l2=1e-4, edges=np.c_[children, children // 2])
    assert_allclose(w, y, atol=1e-3)
