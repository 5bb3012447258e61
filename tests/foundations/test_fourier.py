import numpy as np
import pandas as pd
import pytest
import scipy.fft
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mlnotes.datasets import load
from mlnotes.foundations import dft, fft, idft, ifft, radix2

PAIRS = [(dft, idft), (fft, ifft)]
ALL = [dft, idft, fft, ifft]


def noise(n):
    return [1, 1j] @ np.random.default_rng(n).normal(size=(2, n))


@pytest.mark.parametrize(("forward", "inverse"), PAIRS)
def test_values_worked_by_hand(forward, inverse):
    X = [10, -2 + 2j, -2, -2 - 2j]
    assert_allclose(forward([1, 2, 3, 4]), X, atol=1e-14)
    assert_allclose(inverse(X), [1, 2, 3, 4], atol=1e-14)
    wave = 3 * np.cos(2 * np.pi * np.arange(8) / 8)
    assert_allclose(forward(wave), [0, 12, 0, 0, 0, 0, 0, 12], atol=1e-14)


@pytest.mark.parametrize(("forward", "inverse"), PAIRS)
def test_every_short_length_agrees_with_scipy(forward, inverse):
    for n in [*range(1, 70), 400, 509, 1024]:
        x = noise(n)
        assert_allclose(forward(x), scipy.fft.fft(x), rtol=0, atol=1e-12)
        assert_allclose(inverse(x), scipy.fft.ifft(x), rtol=0, atol=1e-14)


@pytest.mark.parametrize("n", [2**18, 20_000, 44_100, 3**9, 251**2, 257 * 64, 200_006, 65_537])
def test_long_signals_keep_their_length_and_their_digits(n):
    x = noise(n)
    assert_allclose(fft(x), scipy.fft.fft(x), rtol=0, atol=1e-14 * np.sqrt(n))
    assert_allclose(ifft(x), scipy.fft.ifft(x), rtol=0, atol=1e-14 / np.sqrt(n))


def test_every_way_of_splitting_a_length():
    for n in range(70, 1400):
        x = noise(n)
        assert abs(fft(x) - scipy.fft.fft(x)).max() < 1e-14 * np.sqrt(n), n


@pytest.mark.parametrize("n", [900, 1021])
@pytest.mark.parametrize("scale", [0, 1e-300, 1e300])
def test_sizes_whose_squares_do_not_fit_a_float(n, scale):
    x = noise(n)
    assert_allclose(fft(scale * x), scale * scipy.fft.fft(x), rtol=0, atol=1e-12 * scale)


def test_the_stages_alone_transform_single_samples():
    x = noise(256)
    assert_allclose(radix2(x[:, None]), scipy.fft.fft(x), rtol=0, atol=1e-13)


@given(st.lists(st.integers(-1000, 1000), min_size=1, max_size=80))
def test_round_trip_energy_and_symmetry(x):
    X = fft(x)
    assert_allclose(ifft(X), x, atol=1e-10)
    assert_allclose(np.mean(abs(X) ** 2), np.dot(x, x), rtol=1e-12)
    assert_allclose(X[1:], X[:0:-1].conj(), atol=1e-9)


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_and_offsets(scale, offset):
    x = load("ecg").millivolts.to_numpy()
    error = fft(scale * x + offset)[1:] - scale * scipy.fft.fft(x)[1:]
    assert abs(error).max() < 1e-15 * len(x) * (scale + offset)


@pytest.mark.parametrize("transform", ALL)
def test_containers_agree_and_are_left_alone(transform):
    values = [200, 250, 3, 0, 255, 17]
    for kind in [np.array(values, np.uint8), pd.Series(values), pd.DataFrame({"v": values})]:
        assert_array_equal(transform(kind), transform(values))
    x = noise(1800)[::2]
    x.flags.writeable = False
    first = transform(x)
    expected = first.copy()
    first[:] = 0
    assert_array_equal(transform(x), expected)


@pytest.mark.parametrize("transform", ALL)
@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([], "empty"),
        ([1, np.nan], "missing"),
        ([1, complex(0, np.nan)], "missing"),
        (np.ma.array([1j, 2], mask=[0, 1]), "missing"),
        ([1, np.inf], "finite"),
        ([[1, 2], [3, 4]], "dimension"),
        (["one"], "numbers"),
    ],
)
def test_bad_signals_are_named(transform, x, cause):
    with pytest.raises(ValueError, match=cause):
        transform(x)


@pytest.mark.parametrize("transform", ALL)
def test_overflow_is_an_error(transform):
    with pytest.raises(OverflowError, match="Rescale"):
        transform([1e308, 1e308])
