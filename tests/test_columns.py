"""Centring, against exact arithmetic."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from mlnotes.core import EPSILON, centre, column_precision


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("offset", "first"), [(0, 0), (1e9, 0), (1e15, 0), (0, 1e9)])
def test_centre_matches_exact_arithmetic(offset, first, weighted):
    rng = np.random.default_rng(0)
    x = offset + rng.normal(size=500)
    x[0] += first
    weights = rng.random(500) if weighted else np.ones(500)
    exact, w = (np.array([Fraction(v) for v in a]) for a in (x, weights))
    mean = w @ exact / w.sum()
    truth = (exact - mean).astype(float)
    found, deviations = centre(x, weights if weighted else None)
    room = 8 * EPSILON * np.abs(truth).mean()
    np.testing.assert_allclose(deviations, truth, rtol=2 * EPSILON, atol=room)
    assert found == pytest.approx(float(mean), rel=EPSILON, abs=room)


@pytest.mark.parametrize("n", [1, 3, 7, 1000])
def test_constant_columns_become_exactly_zero(n):
    rng = np.random.default_rng(n)
    row = rng.normal(size=50) * 10.0 ** rng.integers(-100, 100, 50)
    table = np.vstack([np.ones(50), np.tile(row, (n, 1))])
    for mean, deviations in centre(table[1:]), centre(table, np.r_[0, rng.random(n)]):
        assert not deviations[-n:].any()
        np.testing.assert_array_equal(mean, row)


def test_each_column_of_a_frame_has_its_own_precision():
    frame = pd.DataFrame({"a": np.float32([1, 2]), "b": [1.0, 2.0], "c": [1, 2]})
    assert column_precision(frame, 3) == [np.finfo(np.float32).eps, EPSILON, EPSILON]
