"""Intervals for a chance against statsmodels, for every count from 0 to n."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from statsmodels.stats.proportion import proportion_confint

from benchmarks.case import Case
from mlnotes.stats import (
    beta_credible_interval,
    clopper_pearson_interval,
    wald_interval,
    wilson_interval,
)


def agree(ours: tuple[np.ndarray, ...], theirs: tuple[np.ndarray, ...]) -> None:
    np.testing.assert_allclose(np.clip(ours, 0, 1), theirs, atol=1e-12)  # statsmodels clips


def cases(n: int) -> Iterator[Case]:
    s = np.arange(n + 1)
    for rule, method in [
        (wald_interval, "normal"),
        (wilson_interval, "wilson"),
        (clopper_pearson_interval, "beta"),
    ]:
        peer = partial(proportion_confint, s, n, method=method)
        yield Case(rule.__name__, partial(rule, s, n), "statsmodels", peer, agree)
    peer = partial(proportion_confint, s, n, method="jeffreys")
    ours = partial(beta_credible_interval, s, n, a=0.5, b=0.5)
    yield Case("beta_credible_interval", ours, "statsmodels", peer, agree)
