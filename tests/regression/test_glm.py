import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.estimator_checks import check_estimator

from mlnotes.datasets import load
from mlnotes.regression import (
    Bernoulli,
    Gaussian,
    GLMLoss,
    Poisson,
    PoissonRegressor,
    SeparationWarning,
    irls,
)


@pytest.fixture
def data():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    return X, rng.poisson(np.exp(1 + X @ [0.5, -0.3, 0]))


def test_dobsons_trial_as_r_fits_it():
    """Dobson (1990), page 93; the figures are those of R's example(glm)."""
    counts = np.array([18, 17, 15, 20, 10, 20, 25, 13, 12])
    levels = np.eye(3)[:, 1:]
    X = np.hstack([np.tile(levels, (3, 1)), levels.repeat(3, axis=0)])
    first, *_, last = irls(GLMLoss(X, counts, Poisson()))
    loglik = stats.poisson.logpmf(counts, PoissonRegressor(0).fit(X, counts).predict(X)).sum()
    found = [2 * first.loss, 2 * last.loss, loglik, 2 * 5 - 2 * loglik]
    assert_allclose(found, [10.5814, 5.1291, -23.38066, 56.76132], atol=6e-5, rtol=0)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("family", "peer"),
    [
        (Gaussian(), sm.families.Gaussian()),
        (Bernoulli(), sm.families.Binomial()),
        (Poisson(), sm.families.Poisson()),
    ],
)
def test_each_family_matches_statsmodels_and_never_gets_worse(family, peer, seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.standard_t(3, size=(60, 2)), rng.integers(1, 5, 60)
    y = rng.binomial(weights, Bernoulli().mean(X @ [1, -1])) / weights
    states = list(irls(GLMLoss(X, y, family, weights)))
    expected = sm.GLM(y, sm.add_constant(X), peer, var_weights=weights).fit(tol=1e-13)
    assert_allclose([states[-1].intercept, *states[-1].coef], expected.params, atol=1e-8)
    assert_allclose(2 * states[-1].loss, expected.deviance)
    assert np.diff([state.loss for state in states]).max() < 1e-12


def test_exposure_as_a_weight_equals_an_offset():
    doctors = load("british_doctors")
    X, years = doctors[["age", "smoker"]], doctors.person_years
    model = PoissonRegressor(0).fit(X, doctors.deaths / years, years)
    peer = sm.GLM(doctors.deaths, sm.add_constant(X), sm.families.Poisson(), exposure=years)
    assert_allclose([model.intercept_, *model.coef_], peer.fit().params)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize("rows", [80, 3])
def test_the_penalty_and_score_are_scikit_learns(data, fit_intercept, rows):
    X, y = data[0][:rows], data[1][:rows]
    X = np.column_stack([X, 2 * X[:, 0], np.ones(rows)])
    ours = PoissonRegressor(0.3, fit_intercept=fit_intercept).fit(X, y)
    peer = linear_model.PoissonRegressor(
        alpha=0.3, fit_intercept=fit_intercept, solver="newton-cholesky", tol=1e-12
    ).fit(X, y)
    assert_allclose(ours.coef_, peer.coef_, atol=1e-9)
    assert_allclose(ours.score(X, y), peer.score(X, y))


def test_the_mean_of_the_statistic_is_not_the_mean_of_y():
    def log_partition(first, second):  # of the normal family with T(y) = (y, y²)
        return -(first**2) / (4 * second) - np.log(-2 * second) / 2

    eta, h = np.array([1, -0.5]), 1e-20  # mean 1 and variance 1
    assert_allclose([log_partition(*(eta + 1j * h * e)).imag / h for e in np.eye(2)], [1, 2])


@pytest.mark.parametrize("units", [1e-9, 1e9, np.array([1e-9, 1, 1e9]), 1e-200])
def test_units_of_the_features_change_only_the_coefficients(data, units):
    X, y = data
    expected = PoissonRegressor(0).fit(X, y).coef_
    assert_allclose(PoissonRegressor(0).fit(X * units, y).coef_ * units, expected)


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize("family", [Gaussian(), Poisson()])
def test_units_of_the_response(data, family, unit):
    X, y = data
    plain, scaled = (list(irls(GLMLoss(X, u * y, family)))[-1] for u in (1, unit))
    assert_allclose(family.mean(scaled.eta), unit * family.mean(plain.eta))


def test_offsets_and_redundant_columns_leave_the_fit_alone(data):
    X, y = data
    plain = PoissonRegressor(0).fit(X, y)
    assert_allclose(PoissonRegressor(0).fit(X + 1e9, y).coef_, plain.coef_, atol=1e-6)
    padded = np.column_stack([X, X[:, 0], np.full(80, 0.1)])
    a, b, c = plain.coef_
    assert_allclose(PoissonRegressor(0).fit(padded, y).coef_, [a / 2, b, c, a / 2, 0], atol=1e-12)
    assert_allclose(PoissonRegressor().fit(1e9 * padded, y).coef_[[0, 3]], a / 2e9)


@pytest.mark.parametrize("offset", [2000, 1e6, 1e9])
def test_the_rounding_of_an_offset_is_not_fitted_as_a_feature(data, offset):
    X, y = data
    expected = sm.GLM(y, sm.add_constant(X), sm.families.Poisson()).fit().mu
    for redundant in [offset - X[:, 0], (offset + 0.3 + X[:, 0]) - X[:, 0]]:
        padded = np.column_stack([X, redundant])
        assert_allclose(PoissonRegressor(0).fit(padded, y).predict(padded), expected, rtol=1e-6)


def test_raw_powers_fit_as_well_as_centred_ones(data):
    x, y = data[0][:, :1], data[1]
    raw, centred = (x + 100) ** np.arange(1, 5), x ** np.arange(1, 5)
    fits = [PoissonRegressor(0).fit(X, y).predict(X) for X in (raw, centred)]
    assert_allclose(*fits, rtol=1e-5)


@pytest.mark.parametrize("big", [1e6, 1e9, 1e12, 1e18])
def test_large_counts_do_not_swamp_small_ones(big):
    X, y = [[0], [0], [1], [1]], [1, 3, big, 3 * big]
    fitted = PoissonRegressor(0).fit(X, y).predict(X)
    assert_allclose(fitted, [2, 2, 2 * big, 2 * big], rtol=1e-9)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([[0], [0], [1], [1]], [0, 0, 2, 5]),
        ([[-0.448, 0.112], [40.09, 1.316], [-0.272, -0.413], [-0.6, 0.399]], [0, 0, 1, 2]),
    ],
)
def test_zeros_that_can_be_set_apart_are_reported(X, y):
    with pytest.warns(SeparationWarning):
        model = PoissonRegressor(0).fit(X, y)
    assert_allclose(model.predict(X)[[0, 1]], 0, atol=1e-9)


def test_the_cap_is_reported(data):
    with pytest.warns(ConvergenceWarning, match="2 steps"):
        PoissonRegressor(max_iter=2).fit(*data)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[0], [1]], [1, -1]), "at least 0"),
        (([[0], [1]], [0, 0]), "all zero"),
        (([[0], [np.nan]], [1, 2]), "NaN"),
        (([[0], [1]], [1, 2], [1, -1]), "weights"),
        ((pd.DataFrame([0, 1]), pd.Series([1, 2], index=[1, 0])), "different orders"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        PoissonRegressor().fit(*arguments)


def test_scikit_learn_accepts_the_estimator():
    check_estimator(PoissonRegressor(), on_skip=None)
