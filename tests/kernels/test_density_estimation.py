import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp
from scipy.stats import gaussian_kde, norm
from sklearn import neighbors
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from statsmodels.nonparametric.kernel_regression import KernelReg

from mlnotes.datasets import load
from mlnotes.kernels import (
    KernelDensity,
    NadarayaWatson,
    kernel_sd,
    likelihood_bandwidth,
    rule_of_thumb,
    smoothing_kernel,
)

KERNELS = ["gaussian", "epanechnikov", "tophat"]
FAITHFUL = load("faithful").to_numpy()
rng = np.random.default_rng(0)
X = rng.normal(size=(60, 2)).round(2)
Y = np.sin(2 * X[:, 0]) + rng.normal(scale=0.2, size=60)


@pytest.mark.parametrize("model", [KernelDensity(), NadarayaWatson()])
def test_estimator_checks(model):
    check_estimator(model, on_skip=None)


@pytest.mark.parametrize("kernel", KERNELS)
def test_a_kernel_has_mass_one_and_the_stated_variance(kernel):
    u = (np.arange(-8000, 8000) + 0.5) / 1000
    moments = [np.sum(u**k * smoothing_kernel(u, kernel)) / 1000 for k in range(3)]
    assert moments == pytest.approx([1, 0, kernel_sd(kernel) ** 2], abs=1e-6)
    plane = np.dstack(np.meshgrid(u[20::40], u[20::40])).reshape(-1, 2)
    model = KernelDensity(bandwidth=[1.5, 1.2], kernel=kernel).fit([[0, 0]])
    masses = np.exp(model.score_samples(plane)) * 0.04**2
    assert masses.sum() == pytest.approx(1, rel=0.01)
    assert masses @ plane**2 == pytest.approx((model.bandwidth_ * kernel_sd(kernel, 2)) ** 2, 0.01)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("d", [1, 2, 5])
def test_density_matches_scikit_learn(kernel, d):
    data, new = np.random.default_rng(d).normal(size=(2, 40, d))
    ours, peer = (
        np.exp(Model(bandwidth=2, kernel=kernel).fit(data).score_samples(new))
        for Model in (KernelDensity, neighbors.KernelDensity)
    )
    np.testing.assert_allclose(ours, peer, atol=1e-12)


def test_the_normalizer_has_the_bandwidth_once_for_each_dimension():
    peak = KernelDensity(bandwidth=2).fit([[0]]).score([[0]])
    assert np.exp(peak) == pytest.approx(1 / (2 * np.sqrt(2 * np.pi)))


def test_far_tails_do_not_underflow():
    assert KernelDensity(bandwidth=1).fit([[0]]).score([[1e4]]) == pytest.approx(norm.logpdf(1e4))
    assert NadarayaWatson(bandwidth=1).fit([[0], [1]], [5, 7]).predict([[1e4]]) == 7


def test_points_on_the_rim_are_all_outside():
    grid = np.arange(50)[:, None] / 10
    model = KernelDensity(bandwidth=0.3, kernel="tophat").fit(grid)
    np.testing.assert_allclose(np.exp(model.score_samples(grid[5:-5])), 5 / 50 / 0.6)


def test_rules_match_r():
    """R's bw.nrd0 and bw.nrd of `precip` are 3.8479 and 4.532.

    That sample has 70 values with the quartiles 29.375 and 42.775, and its sd is above IQR / 1.34.
    """
    sample = np.interp(np.arange(70), [0, 17, 18, 51, 52, 69], [7, 29.1, 30.2, 42.7, 42.8, 67])
    assert np.percentile(sample, [25, 75]) == pytest.approx([29.375, 42.775])
    assert rule_of_thumb(sample) == pytest.approx([3.8479], abs=6e-5)
    assert rule_of_thumb(sample, "scott") == pytest.approx([4.532], abs=6e-5)


def test_rules_use_the_sd_when_it_is_smaller_or_the_quartiles_tie():
    for x in FAITHFUL[:, 0], np.r_[np.zeros(30), 1, 5]:
        peer = gaussian_kde(x, 0.9 * len(x) ** -0.2)
        ours = KernelDensity().fit(x[:, None]).score_samples(x[:, None])
        np.testing.assert_allclose(ours, peer.logpdf(x))


@pytest.mark.parametrize("rule", ["silverman", "scott", "cv"])
def test_chosen_bandwidths_give_every_kernel_the_same_sd(rule):
    sds = [
        KernelDensity(bandwidth=rule, kernel=k).fit(X).bandwidth_ * kernel_sd(k, 2) for k in KERNELS
    ]
    np.testing.assert_allclose(sds, [sds[0]] * 3)


@pytest.mark.parametrize(("column", "low", "high"), [(0, 0.05, 0.3), (1, 1, 4)])
def test_likelihood_bandwidth_matches_brute_force(column, low, high):
    x, grid = FAITHFUL[:, column], np.geomspace(low, high, 40)
    offsets = (x[:, None] - x)[~np.eye(len(x), dtype=bool)].reshape(len(x), -1)
    scores = [np.sum(logsumexp(-0.5 * (offsets / h) ** 2, axis=1) - np.log(h)) for h in grid]
    assert likelihood_bandwidth(x) == pytest.approx([grid[np.argmax(scores)]], rel=0.03)


def test_ties_cannot_drive_the_bandwidth_to_zero():
    with pytest.warns(UserWarning, match="ties"):
        assert likelihood_bandwidth(np.repeat([1, 2, 3, 4], 10)) == pytest.approx([0.5], rel=0.01)


@pytest.mark.parametrize(("unit", "offset"), [(1e-9, 0), (1e9, 0), (1e-200, 0), (1, 1e9)])
def test_units_and_offsets_change_nothing(unit, offset):
    moved = X * [unit, 1] + [offset, 0]
    for rule in "silverman", "cv":
        a, b = (KernelDensity(bandwidth=rule).fit(Z).score_samples(Z) for Z in (X, moved))
        np.testing.assert_allclose(b + np.log(unit), a, atol=1e-4)
    fit = NadarayaWatson().fit(moved, Y * unit + offset).predict(moved)
    np.testing.assert_allclose(
        (fit - offset) / unit, NadarayaWatson().fit(X, Y).predict(X), 0, 1e-4
    )


def test_regression_matches_statsmodels():
    peer = KernelReg(Y, X, "cc", "lc", bw=[0.3, 0.8], rng=0)
    ours = NadarayaWatson(bandwidth=[0.3, 0.8]).fit(X, Y)
    np.testing.assert_allclose(ours.predict(X + 0.1), peer.fit(X + 0.1)[0])
    h = NadarayaWatson().fit(X, Y).bandwidth_
    errors = [peer.cv_loo(m * h, peer.est["lc"]) for m in (0.5, 0.98, 1, 1.02, 2, 10)]
    assert np.argmin(errors) == 2


def test_the_tophat_averages_the_neighbours_within_a_radius():
    ours = NadarayaWatson(bandwidth=0.7777, kernel="tophat").fit(X, Y)
    peer = neighbors.RadiusNeighborsRegressor(0.7777).fit(X, Y)
    np.testing.assert_allclose(ours.predict(X), peer.predict(X))


def test_boundary_bias():
    model = NadarayaWatson(bandwidth=1).fit([[0], [1], [2]], [0, 1, 2])
    assert model.predict([[0]]) == pytest.approx([0.504], abs=5e-4)


def test_regression_ignores_what_is_constant():
    padded = np.c_[X[:, 0], np.full(60, 0.1)]
    plain = NadarayaWatson().fit(X[:, :1], Y).predict(X[:, :1])
    np.testing.assert_allclose(NadarayaWatson().fit(padded, Y).predict(padded), plain, atol=2e-3)
    assert NadarayaWatson().fit([[1], [1]], [2, 4]).predict([[9]]) == 3
    assert NadarayaWatson().fit(X, np.full(60, 7)).predict([[9, 9]]) == pytest.approx([7])


def test_small_responses_keep_their_digits_beside_huge_ones():
    x = np.arange(90.0)[:, None]
    model = NadarayaWatson(bandwidth=0.1).fit(x, np.exp(x[:, 0]))
    np.testing.assert_allclose(model.predict(x[:3]), np.exp([0, 1, 2]))


def test_copied_rows_draw_a_warning_but_noisy_replicates_do_not():
    with pytest.warns(UserWarning, match="twin"):
        NadarayaWatson().fit(np.r_[X, X], np.r_[Y, Y])
    NadarayaWatson().fit(np.r_[X, X], np.r_[Y, Y + 0.1])


@pytest.mark.parametrize("kind", [np.uint8, np.float32, bool])
def test_input_types(kind):
    data = X > 0 if kind is bool else (40 * np.abs(X)).astype(kind)
    clean, frame = data.astype(float), pd.DataFrame(data, columns=["a", "b"])
    assert KernelDensity().fit(frame).score(frame) == KernelDensity().fit(clean).score(clean)
    model = pickle.loads(pickle.dumps(NadarayaWatson().fit(data.tolist(), Y)))
    np.testing.assert_allclose(model.predict(data), NadarayaWatson().fit(clean, Y).predict(clean))


def test_pipelines_and_later_changes_to_the_data():
    data = X.copy()
    model = NadarayaWatson().fit(data, Y)
    data[:] = 0
    piped = make_pipeline(StandardScaler(), NadarayaWatson()).fit(X, Y)
    np.testing.assert_allclose(model.predict(X), piped.predict(X), atol=1e-6)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: KernelDensity().fit([[1, 0.1], [2, 0.1], [3, 0.1]]), "Column 1 of X is constant"),
        (lambda: KernelDensity(bandwidth=0).fit(X), "bandwidth must be above 0"),
        (lambda: KernelDensity(bandwidth=[1, 2, 3]).fit(X), "each of the 2 features"),
        (lambda: KernelDensity(bandwidth="wide").fit(X), "'silverman'"),
        (lambda: KernelDensity(kernel="rbf").fit(X), "kernel must be"),
        (lambda: KernelDensity(bandwidth=1e-300).fit(X).score(X), "bandwidths apart"),
        (lambda: rule_of_thumb([1, np.nan]), "missing"),
        (lambda: NadarayaWatson(kernel="tophat").fit(X, Y).predict([[9, 9]]), "no data within"),
    ],
)
def test_errors_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_memory_does_not_grow_with_the_queries():
    x = np.random.default_rng(0).normal(size=(20_000, 1))
    tracemalloc.start()
    KernelDensity().fit(x).score(x[:500])  # the whole matrix would take 80 MB
    NadarayaWatson(bandwidth=0.1).fit(x, x[:, 0]).predict(x[:500])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_a_long_wide_table_is_scored_whole_without_a_second_copy():
    table = np.random.default_rng(1).normal(size=(6000, 60)) + 1e9
    model, queries = KernelDensity(bandwidth=3).fit(table), table[-3:] + 1
    tracemalloc.start()
    scores = model.score_samples(queries)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    expected = [logsumexp(norm.logpdf(q - table, scale=3).sum(axis=1), b=1 / 6000) for q in queries]
    np.testing.assert_allclose(scores, expected, rtol=1e-12)
    assert peak < table.nbytes / 2
