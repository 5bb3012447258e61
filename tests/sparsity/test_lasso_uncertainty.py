from itertools import product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import quad
from sklearn import linear_model

from mlnotes.core import take
from mlnotes.sparsity import bayesian_lasso, bootstrap_lasso, lars_path

X = np.array([[0, 1], [1, 0], [2, 3], [3, 2], [4, 4], [5, 7], [6, 4], [7, 6.0]])
Y = np.array([1, 0, 4, 2, 3, 7, 6, 5.0])


def chain(features, response, kappa=1, steps=20):
    draws = take(bayesian_lasso(features, response, kappa, random_state=0), steps)
    return np.array([[*draw.w, draw.sigma] for draw in draws])


def test_frequencies_approach_those_of_every_possible_resample():
    # No resample has twin columns, so each fit is unique. The alphas are out of order.
    features, response, alphas = X[:3] * [1, 0.6], Y[:3], [0.05, 1.5, 0.5]
    exact = np.zeros((2, 3))
    for rows, k in product(product(range(3), repeat=3), range(3)):
        model = linear_model.Lasso(alphas[k], tol=1e-12)
        exact[:, k] += (model.fit(features[[*rows]], response[[*rows]]).coef_ != 0) / 27
    shares = bootstrap_lasso(features, response, alphas, n_resamples=1000, random_state=0)
    assert_allclose(shares, exact, atol=0.05)


def test_a_weight_that_is_only_rounding_error_is_not_chosen():
    # With steps for features and counts for y, idle pulls often lie exactly on the bound.
    counts = np.array([3, 4, 2, 2, 3, 2, 2, 1, 1, 1, 1, 0, 1, 0, 0, 0.0])
    steps = np.tri(16, k=-1)[:, :-1]
    steps = np.repeat(steps, 16, axis=0)  # so that no resample has twin columns
    counts, rng, exact = np.repeat(counts, 16), np.random.default_rng(0), np.zeros(15)
    for _ in range(20):
        rows = rng.integers(256, size=256)
        centred = steps[rows] - steps[rows].mean(axis=0), counts[rows] - counts[rows].mean()
        exact += lars_path(*centred, method="lasso", alpha_min=0.07)[2][:, -1] != 0
    shares = bootstrap_lasso(steps, counts, [0.07], n_resamples=20, random_state=0)
    assert_allclose(shares[:, 0], exact / 20)


def test_frequencies_ignore_units_offsets_and_constant_columns():
    rng = np.random.default_rng(0)
    features, response = rng.normal(size=(30, 3)), rng.normal(size=30)
    options = {"n_resamples": 20, "random_state": 0}
    expected = bootstrap_lasso(features, response, [0.1], **options)
    assert expected.min() > 0 and expected.min() < 1
    assert_array_equal(bootstrap_lasso(features * 1e-9, response, [1e-10], **options), expected)
    moved = pd.DataFrame(np.c_[features + 1e9, np.full(30, 0.1)])
    assert_array_equal(bootstrap_lasso(moved, response + 1e9, [0.1], **options), [*expected, [0]])


def test_the_sampler_matches_the_posterior_on_a_grid():
    kappa, line = 3, np.linspace(-2, 3, 101)
    w1, w2, sigma = np.meshgrid(line, line, np.geomspace(0.2, 20, 60), sparse=True)
    rows = zip(X - X.mean(axis=0), Y - Y.mean(), strict=True)
    squares = sum((y - a * w1 - b * w2) ** 2 for (a, b), y in rows)
    mass = np.exp(-squares / (2 * sigma**2) - kappa * (abs(w1) + abs(w2)) / sigma) / sigma ** (
        7 + 2
    )
    draws = chain(X, Y, kappa, 12_000)[100:]
    for power in 1, 2:
        exact = [np.sum(mass * value**power) / mass.sum() for value in (w1, w2, sigma)]
        assert_allclose(np.mean(draws**power, axis=0), exact, rtol=0.04)


def test_only_the_mode_is_sparse():
    def density(w):
        return np.exp(-((0.5 - w) ** 2) / 2 - abs(w))

    mean = quad(lambda w: w * density(w), -12, 12, points=[0])[0]
    assert mean / quad(density, -12, 12, points=[0])[0] == pytest.approx(0.241, abs=5e-4)
    assert chain(X, Y, kappa=100)[1:].all()


def test_the_chain_follows_units_and_ignores_offsets_and_containers():
    expected = chain(X, Y)
    assert_allclose(chain(X + 1e9, Y + 1e9), expected)
    assert_allclose(chain(X.astype(np.uint8), Y.tolist()), expected)
    for unit in 1e-9, 1e9:
        assert_allclose(chain(X, Y * unit), expected * unit)
        assert_allclose(chain(X * unit, Y, kappa=unit), expected / [unit, unit, 1])


def test_a_constant_column_keeps_its_prior_even_in_wide_data():
    draws = chain(np.c_[X[:3], X[:3], np.ones(3)], Y[:3], kappa=2, steps=4000)
    assert np.mean(abs(draws[:, 4]) / draws[:, 5]) == pytest.approx(1 / 2, rel=0.1)


def test_the_strongest_and_weakest_priors_allowed_do_not_overflow():
    assert_allclose(
        chain(X, Y, 1e50)[1:] * [1e50, 1e50, 1], chain(X, Y, 1e20)[1:] * [1e20, 1e20, 1]
    )
    assert_allclose(chain(X, Y, 1e-50), chain(X, Y, 1e-12))


def test_bad_input_is_named():
    for cause, run in [
        ("constant", lambda: bayesian_lasso(X, np.full(8, 0.1), 1)),
        ("kappa", lambda: bayesian_lasso(X, Y, 0)),
        ("kappa", lambda: bayesian_lasso(X, Y, 1e100)),
        ("collinear", lambda: chain(np.c_[X, X] * 1e9, Y)),
        ("alphas", lambda: bootstrap_lasso(X, Y, [0])),
        ("n_resamples", lambda: bootstrap_lasso(X, Y, [1], n_resamples=0)),
        ("NaN", lambda: bootstrap_lasso(X * np.nan, Y, [1])),
    ]:
        with pytest.raises(ValueError, match=cause):
            run()
