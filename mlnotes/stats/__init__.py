"""Describing data, estimating and testing."""

from mlnotes.stats.anova import anova_table, f_oneway, f_test
from mlnotes.stats.bayes_factors import log_bayes_factor
from mlnotes.stats.chi_square import chi2_contingency, chisquare, g_test
from mlnotes.stats.estimation_error import bias_variance
from mlnotes.stats.exact_tests import count_vectors, fisher_exact, multinomial_test
from mlnotes.stats.mahalanobis import mahalanobis_distance, whiten
from mlnotes.stats.mean_tests import (
    MeanTest,
    ttest_1samp,
    ttest_ind,
    ttest_rel,
    ztest_1samp,
    ztest_ind,
)
from mlnotes.stats.moments import centre, kurtosis, mean_and_std, skew, variation, zscore
from mlnotes.stats.power_analysis import cohens_d, least_effect, least_n, ttest_power
from mlnotes.stats.proportion_intervals import (
    beta_credible_interval,
    binomial_coverage,
    clopper_pearson_interval,
    wald_interval,
    wilson_interval,
)
from mlnotes.stats.result import Interval, Significance
from mlnotes.stats.rfm import gains_curve, quantile_scores, rfm_scores, rfm_table
from mlnotes.stats.smoothing import (
    GoodTuring,
    additive_smoothing,
    adjusted_counts,
    count_density,
    good_turing,
)
from mlnotes.stats.wilks_and_wald import likelihood_ratio_test, wald_test

__all__ = [
    "GoodTuring",
    "Interval",
    "MeanTest",
    "Significance",
    "additive_smoothing",
    "adjusted_counts",
    "anova_table",
    "beta_credible_interval",
    "bias_variance",
    "binomial_coverage",
    "centre",
    "chi2_contingency",
    "chisquare",
    "clopper_pearson_interval",
    "cohens_d",
    "count_density",
    "count_vectors",
    "f_oneway",
    "f_test",
    "fisher_exact",
    "g_test",
    "gains_curve",
    "good_turing",
    "kurtosis",
    "least_effect",
    "least_n",
    "likelihood_ratio_test",
    "log_bayes_factor",
    "mahalanobis_distance",
    "mean_and_std",
    "multinomial_test",
    "quantile_scores",
    "rfm_scores",
    "rfm_table",
    "skew",
    "ttest_1samp",
    "ttest_ind",
    "ttest_power",
    "ttest_rel",
    "variation",
    "wald_interval",
    "wald_test",
    "whiten",
    "wilson_interval",
    "zscore",
    "ztest_1samp",
    "ztest_ind",
]
