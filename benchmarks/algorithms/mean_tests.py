"""t tests against SciPy, and power analysis against statsmodels."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import scipy.stats
from statsmodels.stats.power import TTestIndPower

from benchmarks.case import Case
from mlnotes import stats


def same_outcome(ours: stats.MeanTest, peer: tuple[float, float]) -> None:
    np.testing.assert_allclose(np.array(list(ours)), list(peer), rtol=1e-9)


def cases(n: int) -> Iterator[Case]:
    a, b = np.random.default_rng(0).normal(size=(2, n))
    for label, name, other, options in [
        ("", "ttest_1samp", 0, {}),
        ("", "ttest_rel", b, {}),
        (", pooled", "ttest_ind", b, {}),
        (", Welch", "ttest_ind", b, {"equal_var": False}),
    ]:
        ours, peer = (partial(getattr(m, name), a, other, **options) for m in (stats, scipy.stats))
        yield Case(name + label, ours, "SciPy", peer, same_outcome)

    tables = np.random.default_rng(1).normal(size=(2, 10, n))
    ours, peer = (partial(m.ttest_ind, *tables) for m in (stats, scipy.stats))
    yield Case("ttest_ind, 10 rows and n columns", ours, "SciPy", peer, same_outcome)

    solver, effect = TTestIndPower(), 4 / n**0.5
    solve = partial(solver.solve_power, alpha=0.05, power=0.8)
    close = partial(np.testing.assert_allclose, rtol=1e-3)  # statsmodels' root finder stops early
    yield Case(
        "ttest_power",
        partial(stats.ttest_power, effect, n),
        "statsmodels",
        partial(solver.power, effect, n, 0.05),
        np.testing.assert_allclose,
    )
    yield Case(
        "least_n",
        partial(stats.least_n, effect),
        "statsmodels",
        lambda: np.ceil(solve(effect_size=effect)),
        np.testing.assert_equal,
    )
    yield Case(
        "least_effect",
        partial(stats.least_effect, n),
        "statsmodels",
        partial(solve, nobs1=n),
        close,
    )
