"""What every estimator of a table does with data as readers have it."""

import importlib
import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import BaseEstimator, is_classifier, is_regressor
from sklearn.model_selection import GridSearchCV, check_cv
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from book._ext import pages
from mlnotes.latent import CategoricalHMM, MatrixFactorization
from tests.awkward.call import COUNTS, GROUP, answer

PARTS = dict.fromkeys(slug.split("/")[0] for slug in pages.sections())
PUBLIC = [
    getattr(package, name)
    for package in (importlib.import_module(f"mlnotes.{part}") for part in PARTS)
    for name in package.__all__
]
ESTIMATORS = [
    kind
    for kind in PUBLIC
    if inspect.isclass(kind) and issubclass(kind, BaseEstimator) and hasattr(kind, "fit")
    if "X" in inspect.signature(kind.fit).parameters and kind is not CategoricalHMM
]
SUPERVISED = [kind for kind in ESTIMATORS if is_classifier(kind()) or is_regressor(kind())]
CLASSIFIERS = [kind for kind in ESTIMATORS if is_classifier(kind())]

X = COUNTS
SETTINGS = {  # where the defaults would give every row the same answer
    "BernoulliMixture": dict(n_components=2, binarize=5),
    "GaussianMixture": dict(n_components=3),
    "GroupLasso": dict(alpha=0.1),
}


def new(kind):
    model = kind(**SETTINGS.get(kind.__name__, {}))
    return model.set_params(random_state=0) if "random_state" in model.get_params() else model


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_it_pickles_and_is_tuned_in_a_pipeline_by_two_processes(kind):
    fitted = new(kind).fit(X, GROUP)
    expected = answer(fitted, X)
    assert np.isfinite(expected).all() and np.ptp(expected) > 0
    assert_array_equal(answer(pickle.loads(pickle.dumps(fitted)), X), expected)

    def score(pipeline, X, y):
        return np.std(answer(pipeline, X))

    pipeline = make_pipeline(FunctionTransformer(), new(kind))
    grid = {"functiontransformer__func": [None, np.fliplr]}
    search = GridSearchCV(pipeline, grid, scoring=score, cv=2, n_jobs=2, error_score="raise")
    first_split = search.fit(X, GROUP).cv_results_["split0_test_score"][0]
    train, test = next(check_cv(2, GROUP, classifier=is_classifier(pipeline)).split(X, GROUP))
    assert_allclose(first_split, score(new(kind).fit(X[train], GROUP[train]), X[test], None))


@pytest.mark.parametrize("kind", [kind for kind in ESTIMATORS if kind is not MatrixFactorization])
def test_a_missing_value_is_refused(kind):
    gap = np.eye(*X.shape, dtype=bool)
    fitted = new(kind).fit(X, GROUP)
    for table in (np.where(gap, np.nan, X), np.ma.array(X, mask=gap)):
        with pytest.raises(ValueError, match="NaN|masked|missing"):
            new(kind).fit(table, GROUP)
        with pytest.raises(ValueError, match="NaN|masked|missing"):
            answer(fitted, table)


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_reordered_columns_are_refused(kind):
    frame = pd.DataFrame(X, columns=list("abc"))
    with pytest.raises(ValueError, match="order"):
        answer(new(kind).fit(frame, GROUP), frame[list("cab")])


@pytest.mark.parametrize("kind", SUPERVISED)
def test_rows_that_do_not_pair_are_refused(kind):
    with pytest.raises(ValueError, match="different orders"):
        new(kind).fit(pd.DataFrame(X), pd.Series(GROUP).sort_values())
    with pytest.raises(ValueError, match="masked|missing"):
        new(kind).fit(X, np.ma.array(GROUP, mask=np.arange(60) == 7))


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_labels_may_be_words_but_not_missing(kind):
    words = [["owl", "ant", "eel"][k] for k in GROUP]
    by_number = new(kind).fit(X, np.array([2, 0, 1])[GROUP]).predict(X)
    assert_array_equal(
        new(kind).fit(X, words).predict(X), np.array(["ant", "eel", "owl"])[by_number]
    )
    with pytest.raises(ValueError, match="missing"):
        new(kind).fit(X, [np.nan, *words[1:]])
