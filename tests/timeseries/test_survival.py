import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.duration.survfunc import SurvfuncRight

from mlnotes.datasets import load
from mlnotes.timeseries import Weibull, fit_weibull, hazard_rates, kaplan_meier

TREATED = load("remission").query("treatment == '6-MP'")
WEEKS, RELAPSED = TREATED.weeks.to_numpy(), TREATED.relapsed.to_numpy()


def tied_sample(seed):
    rng = np.random.default_rng(seed)
    lives, ends = np.ceil(10 * rng.weibull(rng.uniform(0.5, 3), 40)), rng.integers(1, 20, 40)
    return np.append(np.minimum(lives, ends), 20), np.append(lives <= ends, False)


@pytest.mark.parametrize(("t", "seen"), [(WEEKS, RELAPSED), *map(tied_sample, range(5))])
def test_kaplan_meier_agrees_with_statsmodels(t, seen):
    table, peer = kaplan_meier(t, seen), SurvfuncRight(t, seen)
    expected = [peer.surv_times, peer.n_risk, peer.n_events, peer.surv_prob, peer.surv_prob_se]
    expected.append(np.cumsum(peer.n_events / peer.n_risk))
    assert_allclose(np.array(table)[:, table.events > 0], expected)


def test_without_censoring_survival_is_a_binomial_proportion():
    table = kaplan_meier(WEEKS, np.ones(21))
    share = (table.times[:, None] < WEEKS).mean(axis=1)
    assert_allclose(table.survival, share)
    assert_allclose(table.standard_error, np.sqrt(share * (1 - share) / 21))


def test_without_events_everyone_survives():
    assert kaplan_meier([0, 2], [0, 0]).survival.tolist() == [1, 1]


def test_rates_count_an_event_on_an_edge_once():
    assert_allclose(hazard_rates([2, 2, 5, 6], [1, 0, 1, 0], [0, 2, 5, 9]), [1 / 8, 1 / 6, 0])
    assert_allclose(hazard_rates(WEEKS, RELAPSED, [0, 35]), 9 / 359)


def test_a_hazard_may_exceed_one():
    lives = np.random.default_rng(0).exponential(1 / 5, 50_000)
    assert_allclose(hazard_rates(lives, np.ones(50_000), [0, 0.1, 0.3, 1]), 5, rtol=0.03)


@pytest.mark.parametrize("shape", [0.5, 1, 3])
def test_weibull_agrees_with_scipy(shape):
    ours, peer = Weibull(shape, 20), stats.weibull_min(shape, scale=20)
    assert_allclose(ours.survival([0, *WEEKS]), peer.sf([0, *WEEKS]))
    assert_allclose(ours.hazard(WEEKS), peer.pdf(WEEKS) / peer.sf(WEEKS))


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_scipys_and_no_less_likely(seed):
    t, seen = tied_sample(seed)
    ours = fit_weibull(t, seen)
    peer = stats.weibull_min.fit(stats.CensoredData.right_censored(t, ~seen), floc=0)[::2]
    assert_allclose(ours, peer, rtol=1e-4)
    ours_value, peer_value = (
        np.log(model.hazard(t[seen])).sum() - model.cumulative_hazard(t).sum()
        for model in (ours, Weibull(*peer))
    )
    assert ours_value >= peer_value


@pytest.mark.parametrize(("unit", "power"), [(1e-9, 1), (1e9, 1), (1e300, 1), (1, 50), (1, 1e-4)])
def test_the_fit_follows_units_and_powers(unit, power):
    k, scale = fit_weibull(WEEKS, RELAPSED)
    assert_allclose(
        fit_weibull(unit * WEEKS ** float(power), RELAPSED), [k / power, unit * scale**power]
    )


def test_nearly_all_events_at_the_longest_time():
    assert_allclose(fit_weibull([1] + [2] * 99, [1] * 100).shape, 100 / np.log(2))


def test_censoring_at_time_zero_changes_nothing():
    assert fit_weibull([0, 1, 3], [0, 1, 1]) == fit_weibull([1, 3], [1, 1])


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: kaplan_meier([1, -2], [1, 1]), "at least 0"),
        (lambda: kaplan_meier([1, np.nan], [1, 1]), "missing"),
        (lambda: kaplan_meier([1, 2], [1, 2]), "1 for an event"),
        (lambda: kaplan_meier([1, 2], [1]), "2 times"),
        (lambda: kaplan_meier(pd.Series([1, 2]), pd.Series([1, 0], [1, 0])), "indexes"),
        (lambda: hazard_rates([1, 2], [1, 1], [0, 2, 3]), "Nobody is at risk"),
        (lambda: hazard_rates([1, 2], [1, 1], [1, 1]), "increasing"),
        (lambda: hazard_rates([0, 2], [1, 1], [0, 2]), "time 0"),
        (lambda: fit_weibull([0, 2], [1, 1]), "time 0"),
        (lambda: fit_weibull([1, 2], [0, 0]), "no maximum"),
        (lambda: fit_weibull([1, 2, 2], [0, 1, 1]), "no maximum"),
        (lambda: Weibull(-1, 1).survival(1), "shape"),
        (lambda: Weibull(1, 1).hazard(0), "above 0"),
    ],
)
def test_bad_input_names_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_times_that_span_the_whole_range_of_floats():
    times, seen = np.array([1e-3, 0.1, 10, 1e3]), [1, 1, 1, 1]
    k, scale = fit_weibull(times, seen)
    extreme = fit_weibull(times**100, seen)
    assert_allclose(extreme, [k / 100, scale**100])
    assert_allclose(extreme.survival(times**100), Weibull(k, scale).survival(times))
    with pytest.raises(ValueError, match="powers of ten"):
        fit_weibull([1e-300, 1e300, 1e300, 1e300], [1, 0, 0, 0])
