"""Least squares, its diagnostics and its intervals, against scikit-learn and statsmodels."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from types import ModuleType
from typing import Any

import numpy as np
from sklearn import linear_model, metrics
from statsmodels.regression.linear_model import OLS

from benchmarks.case import Case
from mlnotes import regression
from mlnotes.core import Floats

agree = partial(np.testing.assert_allclose, rtol=1e-8, atol=1e-10)


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for d in (100, 10):
        X = rng.normal(size=(n, d))
        y = X @ rng.normal(size=d) + rng.normal(size=n)
        ours, peer = (partial(_coef, library, X, y) for library in (regression, linear_model))
        yield Case(f"LinearRegression, d = {d}", ours, "scikit-learn", peer, agree)

    wide = rng.normal(size=(50, n))
    ours, peer = (partial(_coef, library, wide, y[:50]) for library in (regression, linear_model))
    yield Case("LinearRegression, 50 rows and n columns", ours, "scikit-learn", peer, agree)

    design = np.column_stack([np.ones(n), X])
    yield Case(
        "standard_errors",
        lambda: regression.standard_errors(regression.least_squares(X, y)),
        "statsmodels",
        lambda: OLS(y, design).fit().bse,
        agree,
    )
    yield Case(
        "leave_one_out_residuals",
        lambda: regression.leave_one_out_residuals(X, y),
        "statsmodels",
        lambda: OLS(y, design).fit().get_influence().resid_press,
        agree,
    )
    yield Case(
        "prediction_interval",
        lambda: regression.prediction_interval(regression.least_squares(X, y), X),
        "statsmodels",
        lambda: OLS(y, design).fit().get_prediction().conf_int(obs=True).T,
        agree,
    )
    yield Case(
        "leverage",
        lambda: regression.leverage(X),
        "statsmodels",
        lambda: OLS(y, design).fit().get_influence().hat_matrix_diag,
        agree,
    )
    for name in ("r2_score", "mean_absolute_error"):  # one for each kind of error measure
        ours, peer = (partial(getattr(m, name), y, X[:, 0]) for m in (regression, metrics))
        yield Case(name, ours, "scikit-learn", peer, agree)
    yield Case(
        "lms, one pass",
        lambda: next(islice(regression.lms(X, y, 0.01), n, None)),
        "scikit-learn",
        partial(_one_pass, X, y),
        agree,
    )


def _coef(library: ModuleType, X: Floats, y: Floats) -> Any:
    return library.LinearRegression().fit(X, y).coef_


def _one_pass(X: Floats, y: Floats) -> Any:
    model = linear_model.SGDRegressor(
        penalty=None, fit_intercept=False, learning_rate="constant", eta0=0.01, shuffle=False
    )
    return model.partial_fit(X, y).coef_
