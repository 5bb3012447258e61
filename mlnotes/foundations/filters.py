"""Linear filters, Σ_j a_j y_(t-j) = Σ_j b_j x_(t-j), and their frequency response."""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg.blas import dtbsv

from mlnotes.core import EPSILON, Floats, check_count, check_floats, check_number
from mlnotes.core.checks import all_finite
from mlnotes.foundations.fourier import Complexes

__all__ = ["feed_back", "freqz", "lfilter"]

BLOCK = 1024  # samples solved for at once, so that the band stays small however long x is
HIGHEST_ORDER = 2048  # of the feedback; its band takes 50 MB
MOST_PRODUCTS = 10**11  # of a coefficient and a sample; this many take about a minute


def lfilter(b: ArrayLike, a: ArrayLike, x: ArrayLike) -> Floats:
    """Filter the signal x, starting from rest. With a = 1 there is no feedback: an FIR filter.

    The feedback may reach back 2,048 samples at most, and len(b) times len(x) may be up to 1e11.
    An output that overflows is an error.

    >>> lfilter([0.5], [1, -0.5], [8, 0, 0, 0])
    array([4. , 2. , 1. , 0.5])
    """
    b, a = _check_filter(b, a)
    x = check_floats(x, "x", ndim=1)
    if len(a) - 1 > HIGHEST_ORDER:
        raise ValueError(f"The order of the feedback, len(a) - 1, must be at most {HIGHEST_ORDER}.")
    b = b[: len(x)]  # later taps meet no sample
    _check_work(len(b), len(x), MOST_PRODUCTS)
    if a[0] != 1:
        with np.errstate(over="ignore"):
            b, a = b / a[0], a / a[0]
    v = np.convolve(b, x)[: len(x)]
    y = feed_back(a, v) if len(a) > 1 else v
    if not all_finite(y):
        raise OverflowError(
            f"The output overflows at sample {np.isfinite(y).argmin():,}. Either the filter is "
            "unstable (np.roots(a) has a pole outside the unit circle) or the values are too large."
        )
    return y


def feed_back(a: Floats, v: Floats) -> Floats:
    """Solve y[t] + a[1] y[t-1] + ... + a[p] y[t-p] = v[t], from rest, taking a[0] to be 1.

    >>> feed_back(np.array([1, -0.5]), np.array([4.0, 0, 0]))
    array([4., 2., 1.])
    """
    p = len(a) - 1
    y = np.concatenate([np.zeros(p), v])
    band = a[None, ::-1].repeat(p + min(len(v), BLOCK), axis=0)  # one equation in each row
    band[:p, :p] = 0  # a block starts with p outputs that are already known
    for start in range(0, len(v), BLOCK):
        block = y[start : start + p + BLOCK]
        block[:] = dtbsv(p, band[: len(block)].T, block, trans=1, diag=1)
    return y[p:]


def freqz(
    b: ArrayLike, a: ArrayLike = 1, worN: ArrayLike = 512, *, fs: float = 2 * np.pi
) -> tuple[Floats, Complexes]:
    """Frequencies, in the units of the sampling rate `fs`, and the response H = B / A at each.

    An integer `worN` asks for that many, evenly spaced from 0 up to but not including fs / 2.
    Anything else gives the frequencies themselves. Only a stable filter settles to this response.
    The number of coefficients times that of the frequencies may be up to 1e10.

    >>> abs(freqz([0.5, 0.5], worN=[0, 120], fs=360)[1]).round(9)
    array([1. , 0.5])
    """
    b, a = _check_filter(b, a)
    fs = check_number(fs, "fs", above=0)
    if (given := np.asarray(worN)).ndim == 0 and given.dtype.kind in "iu":
        count = check_count(given.item(), "worN", at_least=1)
        _check_work(len(b) + len(a), count, MOST_PRODUCTS / 10)  # complex products are slower
        f = np.arange(count, dtype=float) * (fs / 2 / count)
    else:
        f = _vector(worN, "worN").copy()
        _check_work(len(b) + len(a), len(f), MOST_PRODUCTS / 10)
    delay = np.exp(-2j * np.pi * (f / fs))  # what one step back in time does to each wave
    B, A = _polynomial(b, delay), _polynomial(a, delay)
    lost = np.abs(A) <= 4 * EPSILON * np.abs(a).sum()
    if np.count_nonzero(lost):
        raise ValueError(
            f"There is no response at the frequency {f[lost.argmax()]:g}: to within rounding, "
            "the filter has a pole on the unit circle there."
        )
    return f, B / A


def _polynomial(c: NDArray, z: Complexes) -> Complexes:
    """Σ_j c_j z^j by Horner's rule, in place, which np.polyval is not."""
    if len(c) > 24 and len(z) <= 1024:  # many short steps would cost more in calls than in sums
        c, z = _in_groups(c, z)
    total = np.zeros(len(z), complex)
    c = c.astype(complex, copy=False)
    for coefficient in c[:0:-1]:
        total += coefficient
        total *= z
    return total + c[0]


def _in_groups(c: Floats, z: Complexes) -> tuple[Complexes, Complexes]:
    """Sum the terms m at a time, in one matrix product. That leaves a short polynomial in z^m."""
    m = math.isqrt(len(c)) + 1
    groups, powers = np.zeros((m, m)), np.empty((m, len(z)), complex)
    groups.flat[: len(c)], powers[0] = c, 1
    for power, higher in pairwise(powers):
        np.multiply(power, z, higher)
    return groups.dot(powers.view(float)).view(complex), powers[-1] * z


def _check_filter(b: ArrayLike, a: ArrayLike) -> tuple[Floats, Floats]:
    b, a = _vector(b, "b"), _vector(a, "a")
    if a[0] == 0:
        raise ValueError("a[0] must not be zero: it multiplies the output that is to be found.")
    return b, a


def _vector(values: ArrayLike, name: str) -> Floats:
    given = np.asanyarray(values)
    return check_floats(given if given.ndim else given[None], name, ndim=1)


def _check_work(coefficients: int, points: int, most: float) -> None:
    if coefficients * points > most:
        raise ValueError(
            f"{coefficients:,} coefficients at {points:,} points pass the limit of {most:.0e} "
            "products. Work with the FFT, as scipy.signal.fftconvolve does."
        )
