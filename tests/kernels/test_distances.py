import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

from mlnotes.kernels.distances import squared_distances, wild_rows

X = np.random.default_rng(0).normal(size=(300, 40))
ROW = np.arange(300)[:, None]
TABLES = {
    "plain": X,
    "offset": X + 1e12,
    "two far groups": X + 1e9 * (ROW % 2),
    "near twins": X[ROW[:, 0] // 2] + 1e-9 * X,
    "one wild row": X + 1e30 * (ROW == 0),
    "squares that overflow": 1e160 * X[ROW[:, 0] // 2],
}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_many_columns_cost_no_more_than_three_digits(table):
    for other in table, table[:7], table[:1]:
        expected = cdist(table, other, "sqeuclidean")
        assert_allclose(squared_distances(table, other), expected, rtol=1e-12)


def test_ordinary_data_have_no_wild_rows():
    for table in X, X[:, :1], X[:2], X[:1], np.ones((9, 2)), (ROW == 0) * 1.0, (ROW < 9) * 1.0:
        assert not wild_rows(table).any()
    assert_array_equal(wild_rows(TABLES["one wild row"]), ROW[:, 0] == 0)
