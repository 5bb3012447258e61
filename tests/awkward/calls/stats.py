import warnings
from functools import partial

import numpy as np
import pandas as pd
import scipy.stats
from scipy.spatial.distance import cdist

from mlnotes import stats
from tests.awkward.call import COUNTS, Call, Symmetry, reorders, scales, shifts

A, B = COUNTS[:, 0], COUNTS[:, 1]
CELLS, TABLE = np.array([9.0, 4, 7]), np.array([[9.0, 4], [3, 8], [5, 5]])
WORDS = np.repeat([1.0, 2, 3, 5, 0], [30, 9, 4, 1, 6])
MEAN, COVARIANCE = COUNTS.mean(axis=0), np.cov(COUNTS.T)


def outcome(test):
    """The statistic and the p-value of a test."""
    return lambda **arguments: tuple(test(**arguments))[:2]


def free_of(*names, rows):
    """For an answer that depends on neither the units nor the origin of these arguments."""
    return dict(rows=Symmetry(*rows), units=Symmetry(*names), offset=Symmetry(*names))


def mean_test(test, data, options, rows, peer=None):
    located = [*data, *({"popmean"} & set(options))]
    symmetries = free_of(*located, rows=rows) | dict(units=Symmetry(*data, *options))
    return Call(test, data, options, outcome(test), peer and outcome(peer), **symmetries)


def of_groups(function):
    return lambda a, b: function(a, b)


def rfm_table(amount, day, customer):
    log = {"amount": amount, "day": day, "customer": customer}
    table = pd.DataFrame({name: pd.Series(v) for name, v in log.items()})
    dates = pd.Timestamp("1997-01-01") + pd.to_timedelta(table["day"], unit="D")
    return stats.rfm_table(table.assign(date=dates), "1997-02-01")


def rfm_scores(monetary, recency):
    columns = {"monetary": pd.Series(monetary).to_numpy(), "recency": np.asarray(recency)}
    return stats.rfm_scores(pd.DataFrame(columns).assign(frequency=1))


def good_turing(counts):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The log-log slope")  # the answer must still be finite
        return stats.good_turing(counts).probabilities


def distances(X, mean, covariance):
    return cdist(X, [mean], "mahalanobis", VI=np.linalg.inv(covariance))[:, 0]


def within_own_cloud(X):
    table = np.asarray(X, dtype=float)
    if len(table) < 2 or not np.isfinite(table).all():
        return stats.mahalanobis_distance(X, MEAN, COVARIANCE)
    return stats.mahalanobis_distance(X, table.mean(axis=0), np.cov(table.T))


MOMENTS = [
    Call(
        stats.centre,
        dict(values=COUNTS),
        run=lambda values: stats.centre(values)[1],
        rows=Symmetry("values", then=reorders),
        units=Symmetry("values", then=scales(1)),
        offset=Symmetry("values"),
        step=True,
    ),
    Call(
        stats.mean_and_std,
        dict(a=COUNTS),
        run=lambda a: stats.mean_and_std(a)[0],
        oracle=partial(np.mean, axis=0),
        rows=Symmetry("a"),
        units=Symmetry("a", then=scales(1)),
        offset=Symmetry("a", then=shifts),
    ),
    Call(
        stats.mean_and_std,
        dict(a=COUNTS),
        run=lambda a: stats.mean_and_std(a)[1],
        **free_of("a", rows="a") | dict(units=Symmetry("a", then=scales(1))),
    ),
    Call(stats.variation, dict(a=COUNTS), rows=Symmetry("a"), units=Symmetry("a")),
    Call(
        stats.zscore,
        dict(a=COUNTS),
        oracle=scipy.stats.zscore,
        **free_of("a", rows="a") | dict(rows=Symmetry("a", then=reorders)),
    ),
    Call(stats.skew, dict(a=COUNTS), oracle=scipy.stats.skew, **free_of("a", rows="a")),
    Call(stats.kurtosis, dict(a=COUNTS), oracle=scipy.stats.kurtosis, **free_of("a", rows="a")),
    Call(
        stats.mahalanobis_distance,
        dict(X=COUNTS),
        dict(mean=MEAN, covariance=COVARIANCE),
        oracle=distances,
        rows=Symmetry("X", then=reorders),
        offset=Symmetry("X", "mean"),
    ),
    Call(stats.mahalanobis_distance, dict(X=COUNTS), run=within_own_cloud, units=Symmetry("X")),
    Call(
        stats.whiten,
        dict(deviations=COUNTS - MEAN),
        dict(covariance=COVARIANCE),
        rows=Symmetry("deviations", then=reorders),
        units=Symmetry("deviations", then=scales(1)),
        step=True,
    ),
    Call(
        stats.bias_variance,
        dict(estimates=A, weights=B),
        dict(truth=5.0),
        rows=Symmetry("estimates", "weights"),
        units=Symmetry("estimates", "truth", then=lambda answer, c: answer * [c, c**2, c**2]),
        offset=Symmetry("estimates", "truth"),
    ),
]

MEANS = [
    mean_test(stats.ttest_1samp, dict(a=A), dict(popmean=7.0), "a", scipy.stats.ttest_1samp),
    mean_test(stats.ttest_rel, dict(a=A, b=B), {}, "ab", scipy.stats.ttest_rel),
    mean_test(stats.ttest_ind, dict(a=A, b=B), {}, "a", scipy.stats.ttest_ind),
    mean_test(stats.ztest_1samp, dict(a=A), dict(popmean=7.0, sigma=9.0), "a"),
    mean_test(stats.ztest_ind, dict(a=A, b=B), dict(sigma_a=9.0, sigma_b=8.0), "a"),
    Call(stats.cohens_d, dict(a=A, b=B), **free_of("a", "b", rows="a")),
    Call(
        stats.f_oneway, dict(a=A, b=B), run=of_groups(stats.f_oneway), **free_of("a", "b", rows="a")
    ),
    Call(
        stats.anova_table,
        dict(a=A, b=B),
        run=of_groups(stats.anova_table),
        rows=Symmetry("a"),
        units=Symmetry("a", "b", then=lambda answer, c: answer * [c**2, c**2, 1, 1]),
        offset=Symmetry("a", "b"),
    ),
    Call(
        stats.f_test,
        {},
        dict(extra_ss=12.0, rss=20.0, extra_dof=2, residual_dof=10),
        units=Symmetry("extra_ss", "rss"),
    ),
    Call(
        stats.likelihood_ratio_test,
        {},
        dict(loglik_null=-12.5, loglik_full=-10.0, dof=2),
        offset=Symmetry("loglik_null", "loglik_full"),
    ),
    Call(
        stats.wald_test,
        dict(estimate=CELLS),
        dict(covariance=COVARIANCE, null=5.0),
        offset=Symmetry("estimate", "null"),
    ),
    Call(
        stats.ttest_power,
        dict(effect=np.array([0.0, 1, 2])),
        dict(n=10),
        rows=Symmetry("effect", then=reorders),
    ),
    Call(stats.least_n, {}, dict(effect=0.5)),
    Call(stats.least_effect, {}, dict(n=64)),
]

COUNTED = [
    Call(stats.chisquare, dict(f_obs=CELLS), oracle=scipy.stats.chisquare, rows=Symmetry("f_obs")),
    Call(stats.g_test, dict(f_obs=CELLS), rows=Symmetry("f_obs")),
    Call(stats.multinomial_test, dict(f_obs=CELLS), rows=Symmetry("f_obs")),
    Call(stats.log_bayes_factor, dict(f_obs=CELLS), rows=Symmetry("f_obs")),
    Call(
        stats.chi2_contingency,
        dict(observed=TABLE),
        run=outcome(stats.chi2_contingency),
        oracle=outcome(scipy.stats.chi2_contingency),
        rows=Symmetry("observed"),
    ),
    Call(
        stats.fisher_exact,
        dict(table=TABLE[:2]),
        run=lambda table: stats.fisher_exact(table).pvalue,
        rows=Symmetry("table"),
    ),
    Call(stats.count_vectors, {}, dict(n=4, K=3)),
    *(
        Call(
            rule,
            dict(s=CELLS),
            dict(n=20),
            run=lambda s, n, rule=rule: np.transpose(rule(s, n)),
            rows=Symmetry("s", then=reorders),
        )
        for rule in (
            stats.wald_interval,
            stats.wilson_interval,
            stats.clopper_pearson_interval,
            stats.beta_credible_interval,
        )
    ),
    Call(
        stats.binomial_coverage,
        dict(theta=CELLS / 10),
        dict(rule=stats.wilson_interval, n=20),
        rows=Symmetry("theta", then=reorders),
    ),
    Call(
        stats.additive_smoothing,
        dict(counts=WORDS),
        dict(alpha=0.5),
        rows=Symmetry("counts", then=reorders),
        units=Symmetry("counts", "alpha"),
    ),
    Call(
        stats.good_turing,
        dict(counts=WORDS),
        run=good_turing,
        rows=Symmetry("counts", then=reorders),
    ),
    # The counts r must increase, so it is N that the awkward inputs spoil.
    Call(
        stats.count_density,
        dict(N=np.array([30.0, 9, 4, 1])),
        dict(r=np.array([1.0, 2, 3, 5])),
        units=Symmetry("N", then=scales(1)),
        step=True,
    ),
    Call(stats.adjusted_counts, {}, dict(r=np.array([1.0, 2, 3]), N=np.array([30.0, 9, 4]))),
]

CUSTOMERS = [
    Call(
        stats.quantile_scores,
        dict(values=A),
        oracle=lambda values: 1 + 5 * (scipy.stats.rankdata(values) - 0.5) // len(values),
        **free_of("values", rows=["values"]) | dict(rows=Symmetry("values", then=reorders)),
    ),
    Call(
        stats.gains_curve,
        dict(priority=A, revenue=B),
        rows=Symmetry("priority", "revenue"),
        units=Symmetry("priority", "revenue"),
        offset=Symmetry("priority"),
    ),
    Call(
        stats.rfm_table,
        dict(amount=A, day=B, customer=np.arange(60) % 7),
        run=rfm_table,
        rows=Symmetry("amount", "day", "customer"),
        units=Symmetry("amount", then=lambda answer, c: answer * [1, 1, c]),
    ),
    Call(
        stats.rfm_scores,
        dict(monetary=A, recency=B),
        run=rfm_scores,
        rows=Symmetry("monetary", "recency", then=reorders),
        units=Symmetry("monetary", "recency"),
        offset=Symmetry("monetary", "recency"),
    ),
]

CALLS = MOMENTS + MEANS + COUNTED + CUSTOMERS
LIMITS = {
    "count_vectors": lambda: stats.count_vectors(10**6, 10**6),
    "multinomial_test": lambda: stats.multinomial_test([20] * 10),
    "fisher_exact": lambda: stats.fisher_exact([[10**9] * 2] * 2),
    "log_bayes_factor": lambda: stats.log_bayes_factor([10**12] * 2),
    "binomial_coverage": lambda: stats.binomial_coverage(stats.wald_interval, 10**9, 0.5),
    "wilson_interval": lambda: stats.wilson_interval(1, 10**13),
    "least_n": lambda: stats.least_n(1e-200),
    "quantile_scores": lambda: stats.quantile_scores(A, bins=10**18),
}
