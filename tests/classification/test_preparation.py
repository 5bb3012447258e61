"""What the perceptron and the network must both do with awkward data."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.classification import MLPClassifier, Perceptron

Y = np.repeat(["ash", "elm", "oak"], 8)
X = np.repeat([[0, 0], [20, 5], [5, 20]], 8, axis=0) + np.random.default_rng(0).integers(
    8, size=(24, 2)
)
X.flags.writeable = Y.flags.writeable = False


@pytest.fixture(
    params=[Perceptron(), MLPClassifier(8, tol=0.1, random_state=0)], ids=["unit", "net"]
)
def model(request):
    return clone(request.param)


def scores(model, features):
    return (getattr(model, "predict_proba", None) or model.decision_function)(features)


# The checks fit random labels, on which both estimators rightly warn.
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    "quick", [Perceptron(patience=100), MLPClassifier(max_iter=15)], ids=["unit", "net"]
)
def test_scikit_learn_accepts_the_estimator(quick):
    check_estimator(quick, on_skip=None)


def test_containers_units_and_offsets_do_not_change_the_fit(model):
    expected = scores(model.fit(X, Y), X)
    assert_array_equal(model.predict(X), Y)
    for same in [
        X.tolist(),
        X.astype(np.uint8),
        X.astype(np.float32),
        pd.DataFrame(X, columns=["girth", "height"]),
        X * [1e-9, 1e9],
        X + 1e9,
    ]:
        assert_allclose(scores(model.fit(same, Y), same), expected, atol=1e-5)


def test_constant_collinear_wide_and_boolean_features(model):
    nearly_constant = np.resize([0.3, 0.1 + 0.2], 24)
    padded = np.c_[X, X.sum(axis=1), np.full(24, 1e9 + 0.1), nearly_constant]
    assert_array_equal(model.fit(padded, Y).predict(padded + [0, 0, 0, 50, 50]), Y)
    wide = np.eye(24, 40, dtype=bool)
    assert_array_equal(model.fit(wide, Y).predict(wide), Y)


@pytest.mark.parametrize(
    "features, labels, cause",
    [
        (X, ["ash"] * 24, "one class"),
        (X, np.linspace(0, 1, 24), "continuous"),
        (X, [None, *Y[1:]], "missing"),
        (X, [np.nan, *Y[1:]], "missing"),
        (X, pd.Series([None, *Y[1:]], dtype="string"), "missing"),
        (X * np.nan, Y, "NaN"),
        (X * 1e200, Y, "Rescale"),
        (X * 1e-200, Y, "Rescale"),
        (pd.DataFrame(X), pd.Series(Y)[::-1], "different orders"),
    ],
)
def test_bad_data_are_named(model, features, labels, cause):
    with pytest.raises(ValueError, match=cause):
        model.fit(features, labels)
