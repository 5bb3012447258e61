import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import signal

from mlnotes.foundations import firwin, freqz, lfilter
from mlnotes.foundations.filters import BLOCK

FILTERS = [
    ([2], [4]),
    (signal.firwin(61, 0.2), 1),
    ([0.1], [1, -0.9]),
    ([1, 2, 3], [-2, 1, -0.5, 0]),
    signal.butter(6, 0.2),
    signal.iirnotch(60, 30, fs=360),
    ([1], np.r_[1, np.zeros(BLOCK + 5), -0.5]),  # an echo from more than a block ago
]
small = st.lists(st.integers(-3, 3), min_size=1, max_size=4)


@pytest.mark.parametrize(("b", "a"), FILTERS)
@pytest.mark.parametrize("n", [1, 3, BLOCK, BLOCK + 1, 3 * BLOCK + 7])
def test_lfilter_agrees_with_scipy(b, a, n):
    x = np.random.default_rng(n).normal(size=n)
    assert_allclose(lfilter(b, a, x), signal.lfilter(b, a, x), rtol=0, atol=1e-12)


@given(small, small, st.lists(st.integers(-9, 9), min_size=1, max_size=12))
def test_the_output_solves_the_difference_equation(b, feedback, x):
    a, n = [1, *feedback], len(x)
    assert_array_equal(np.convolve(a, lfilter(b, a, x))[:n], np.convolve(b, x)[:n])


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_an_exponential_average_climbs_from_rest(scale):
    y = lfilter(0.1, [1, -0.9], np.full(5000, scale))
    assert_allclose(y, scale * (1 - 0.9 ** np.arange(1, 5001)), rtol=1e-13)


def test_an_unstable_filter_is_right_until_it_overflows():
    impulse = signal.unit_impulse(3000)
    assert_array_equal(lfilter(1, [1, -2], impulse[:1024]), 2.0 ** np.arange(1024))
    with pytest.raises(OverflowError, match="sample 1,024.*unstable"):
        lfilter(1, [1, -2], impulse)
    with pytest.raises(OverflowError, match="unstable"):
        lfilter(1, [1, -2, 4], impulse)
    with pytest.raises(OverflowError, match="too large"):
        lfilter([1, 1], 1, [1e308, 1e308])


@pytest.mark.parametrize(("b", "a"), FILTERS)
@pytest.mark.parametrize("worN", [512, 1500, 1, np.int64(7), 60.0, [0, 60, 180]])
@pytest.mark.parametrize("fs", [2 * np.pi, 360])
def test_freqz_agrees_with_scipy(b, a, worN, fs):
    assert_allclose(freqz(b, a, worN, fs=fs), signal.freqz(b, a, worN, fs=fs), rtol=0, atol=1e-11)


@pytest.mark.parametrize("omega", [0, 0.3, 1, np.pi])
def test_a_stable_filter_settles_to_its_response(omega):
    b, a = [1, 0.4], [1, -1.5, 0.7]
    wave = np.exp(1j * omega * np.arange(400))
    settled = (freqz(b, a, [omega])[1] * wave).real
    assert_allclose(lfilter(b, a, wave.real)[300:], settled[300:], atol=1e-11)


@pytest.mark.parametrize("window", ["boxcar", "hann", "hamming", "blackman"])
@pytest.mark.parametrize("numtaps", [1, 3, 4, 61, 500])
@pytest.mark.parametrize(("cutoff", "fs"), [(0.2, 2), (40, 360), (179, 360), (1e-9, 1)])
def test_firwin_agrees_with_scipy(window, numtaps, cutoff, fs):
    expected = signal.firwin(numtaps, cutoff, window=window, fs=fs)
    assert_allclose(firwin(numtaps, cutoff, window=window, fs=fs), expected, rtol=0, atol=1e-14)


def test_the_defaults_are_scipys():
    assert_allclose(firwin(21, 0.3), signal.firwin(21, 0.3), atol=1e-15)
    assert_allclose(freqz([1, 2]), signal.freqz([1, 2]), atol=1e-14)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: lfilter(1, [0, 1], [1]), r"a\[0\] must not be zero"),
        (lambda: lfilter([], 1, [1]), "b is empty"),
        (lambda: lfilter(1, 1, [1, np.nan]), "x has missing"),
        (lambda: lfilter(1, [1, np.inf], [1]), "finite"),
        (lambda: lfilter(1, [1, 1j], [1]), "real numbers"),
        (lambda: lfilter(1, 1, np.ones((2, 2))), "dimension"),
        (lambda: lfilter(1, np.ones(2050), [1]), "order.*at most 2048"),
        (lambda: freqz(1, [1, -1]), "frequency 0: .*pole on the unit circle"),
        (lambda: freqz(1, [1, -1, 1], [60], fs=360), "frequency 60: .*pole"),
        (lambda: freqz(1, worN=0), "worN must be at least 1"),
        (lambda: freqz(1, fs=0), "fs must be above 0"),
        (lambda: firwin(0, 0.5), "numtaps must be at least 1"),
        (lambda: firwin(2.5, 0.5), "whole number"),
        (lambda: firwin(5, 40), "cutoff must be below 1"),
        (lambda: firwin(5, 0), "cutoff must be above 0"),
        (lambda: firwin(5, 0.5, window="kaiser"), "Choose from: boxcar"),
        (lambda: firwin(2, 0.5, window="hann"), "too few"),
        (lambda: firwin(2, 0.5, window="blackman"), "too few"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
