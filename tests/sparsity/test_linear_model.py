import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.sparsity import ElasticNet, Lasso, Ridge

pytestmark = pytest.mark.parametrize("Model", [Ridge, Lasso, ElasticNet])


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.integers(-9, 10, size=(30, 4))
    return X.astype(float), (X @ [2, 0, -1, 0] + rng.integers(-3, 4, size=30)).astype(float)


def test_scikit_learn_accepts_the_estimator(Model):
    check_estimator(Model(), on_skip=None)


@pytest.mark.parametrize("alpha", [0, 0.5])
def test_offsets_and_constant_columns_move_only_the_intercept(Model, data, alpha):
    X, y = data
    plain = Model(alpha).fit(X, y)
    moved = np.column_stack([X + 1e12, np.full(30, 0.1)])
    model = Model(alpha).fit(moved, y + 1e12)
    assert_allclose(model.coef_, [*plain.coef_, 0], rtol=1e-10)
    assert_allclose(model.predict(moved) - 1e12, plain.predict(X), atol=2e-3)


def test_with_nothing_to_learn_the_prediction_is_the_mean(Model, data):
    X, y = data
    assert_array_equal(Model().fit(X, np.full(30, 0.1)).predict(X), 0.1)
    assert_allclose(Model(0).fit(np.ones((30, 2)), y).predict([[5, 5]]), y.mean())


@pytest.mark.parametrize(
    ("value", "message"), [(np.nan, "NaN"), (np.inf, "infinity"), (1e200, "Rescale")]
)
def test_bad_values_are_named(Model, data, value, message):
    X, y = data
    X[3, 1] = value
    with pytest.raises(ValueError, match=message):
        Model().fit(X, y)


def test_a_negative_penalty_is_refused(Model, data):
    with pytest.raises(ValueError, match="alpha must be at least 0"):
        Model(-1).fit(*data)
