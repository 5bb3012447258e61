"""The discrete Fourier transform, X_k = Σ_t x_t exp(-2πi k t / n), and its inverse."""

import math
from functools import lru_cache, reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlnotes.core import check_floats

__all__ = ["dft", "fft", "idft", "ifft", "radix2"]

Complexes: TypeAlias = NDArray[np.complex128]
Signal: TypeAlias = NDArray[Any]  # real or complex
LARGEST_MATRIX = 2048  # rows; it takes 67 MB
LARGEST_RADIX = 256  # for a larger prime, Bluestein's method is quicker than its matrix


def dft(x: ArrayLike) -> Complexes:
    """The transform by its definition, in n² operations, for at most 2,048 samples.

    >>> dft([1, 2, 3, 4]).round(9) + 0
    array([10.+0.j, -2.+2.j, -2.+0.j, -2.-2.j])
    """
    x = _check_signal(x, "x")
    if len(x) > LARGEST_MATRIX:
        raise ValueError(
            f"The n by n matrix is limited to n = {LARGEST_MATRIX:,}, not {len(x):,}. Use the FFT."
        )
    return _matrix(len(x)).dot(x)


def idft(X: ArrayLike) -> Complexes:
    """The inverse of `dft`, x_t = (1/n) Σ_k X_k exp(2πi k t / n), with the same limit.

    >>> idft([10, -2 + 2j, -2, -2 - 2j]).real.round(9)
    array([1., 2., 3., 4.])
    """
    X = _check_signal(X, "X")
    return dft(X.conj()).conj() / len(X)


def fft(x: ArrayLike) -> Complexes:
    """The same numbers as `dft`, in O(n log n) operations for any length n.

    >>> fft([1, 2, 3, 4]).round(9) + 0
    array([10.+0.j, -2.+2.j, -2.+0.j, -2.-2.j])
    """
    return _transform(_check_signal(x, "x"))


def ifft(X: ArrayLike) -> Complexes:
    """The inverse of `fft`.

    >>> ifft([10, -2 + 2j, -2, -2 - 2j]).real.round(9)
    array([1., 2., 3., 4.])
    """
    X = _check_signal(X, "X")
    return _transform(X.conj() * (1 / len(X))).conj()


def radix2(X: Complexes) -> Complexes:
    """The DFT of x, given that of x[j::len(X)] in each row j of X, of which there are 2^k.

    >>> radix2(np.array([[1], [2], [3], [4]])).round(9) + 0
    array([10.+0.j, -2.+2.j, -2.+0.j, -2.-2.j])
    """
    while len(X) > 1:
        rows, m = X.shape
        even, odd = X.reshape(2, rows // 2, m)
        turned = _roots(2 * m)[:m] * odd
        X = np.concatenate([even + turned, even - turned], axis=1)
    return X[0]


def _transform(x: Signal) -> Complexes:
    """Climb from single samples by small factors, leaving the last halving, if any, to `radix2`."""
    radices = _radices(len(x) // math.gcd(len(x), 2))
    if radices is None:
        return _bluestein(x)
    return radix2(reduce(_join, radices[1:], _first_stage(x, radices[0])))


def _first_stage(x: Signal, p: int) -> Complexes:
    """The DFT of each x[j::len(x) // p]. Real samples take only half the arithmetic."""
    return x.reshape(p, -1).T.dot(_small_matrix(p).view(x.dtype)).view(complex)


@lru_cache(maxsize=32)
def _radices(n: int) -> tuple[int, ...] | None:
    """Small numbers that multiply to n, or None if it has a large prime factor."""
    # On pieces of up to 32 samples, one matrix product is quicker than the stages it replaces.
    p = next((p for p in [*range(32, 1, -1), *range(33, LARGEST_RADIX)] if n % p == 0), 1)
    if p == n:
        return (p,)
    others = _radices(n // p) if p > 1 else None
    return others and (p, *others)


def _join(X: Complexes, p: int) -> Complexes:
    """A stage like those of `radix2` that joins p rows at a time, not two. It overwrites X."""
    rows, m = X.shape
    groups = X.reshape(p, rows // p, m).swapaxes(0, 1)
    groups *= _turns(p, m)  # in place: fresh memory costs more than the arithmetic
    return (_small_matrix(p) @ groups).reshape(-1, p * m)


def _bluestein(x: Signal) -> Complexes:
    """Since 2kt = k² + t² - (k - t)², the DFT is a convolution, which may be padded freely."""
    n = len(x)
    chirp, kernel = _chirp(n)
    product = np.zeros(len(kernel), complex)
    product[:n] = chirp * x
    product = _transform(product)
    product *= kernel
    # Applied to conjugates, the DFT inverts itself.
    return chirp * _transform(np.conjugate(product, product))[:n].conj()


@lru_cache(maxsize=2)
def _chirp(n: int) -> tuple[Complexes, Complexes]:
    """exp(-πi t² / n), and the DFT of its conjugate at lags -n < t < n, over that DFT's length."""
    chirp = _wind(np.arange(n) ** 2, 2 * n)
    step = 2 ** (n.bit_length() - 4)
    size = -(-2 * n // step) * step  # at least 2n, and a power of two times at most 32
    wrapped = np.concatenate([chirp, np.zeros(size - 2 * n + 1), chirp[:0:-1]])
    return chirp, _transform(wrapped.conj() / size)


def _wind(k: NDArray[np.integer], n: int) -> Complexes:
    """exp(-2πi k / n). The nearest whole turn is dropped exactly, before any rounding."""
    return np.exp(-2j * np.pi * (((k + n // 2) % n - n // 2) / n))


@lru_cache(maxsize=32)
def _roots(n: int) -> Complexes:
    """exp(-2πi k / n) for k = 0, ..., n - 1."""
    return _wind(np.arange(n), n)


@lru_cache(maxsize=8)
def _turns(p: int, m: int) -> Complexes:
    """exp(-2πi j k / (p m)) for j < p and k < m."""
    return _wind(np.outer(np.arange(p), np.arange(m)), p * m)


def _matrix(n: int) -> Complexes:
    """The matrix of the DFT."""
    k = np.arange(n)
    return _roots(n).take(k[:, None] * k % n)


_small_matrix = lru_cache(maxsize=16)(_matrix)


def _check_signal(values: ArrayLike, name: str) -> Signal:
    given = np.asanyarray(values)
    if given.dtype.kind == "c":
        check_floats(given.real, name, ndim=1)
        signal: Signal = np.asarray(given, complex).ravel()
    else:
        signal = check_floats(given, name, ndim=1)
    # No partial sum can exceed 2n times the largest modulus, which a finite energy keeps small.
    if math.isfinite(np.vdot(signal, signal).real):
        return signal
    check_floats(signal.imag, name)
    if abs(signal / 1e307).max() * len(signal) > 1:
        raise OverflowError(f"{name} is so large that its transform could overflow. Rescale it.")
    return signal
