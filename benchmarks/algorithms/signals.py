"""The Fourier transform, filtering and filter design against SciPy."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy import fft, linalg, signal

from benchmarks.case import Case
from mlnotes import foundations


def cases(n: int) -> Iterator[Case]:
    rng = np.random.default_rng(0)
    x, whole = rng.normal(size=n), rng.normal(size=2 ** round(np.log2(n)))
    taps = signal.firwin(61, 0.2)
    for name, detail, library, arguments in [
        ("fft", f"{len(whole):,} samples", fft, [whole]),
        ("ifft", f"{len(whole):,} samples", fft, [fft.fft(whole)]),
        ("fft", "no power of two", fft, [x]),
        ("fft", "a prime length", fft, [rng.normal(size=_next_prime(n))]),
        ("lfilter", "61 taps", signal, [taps, 1, x]),
        ("lfilter", "one pole", signal, [[0.1], [1, -0.9], x]),
        ("lfilter", "six poles", signal, [*signal.butter(6, 0.2), x]),
        ("freqz", "61 taps, even grid", signal, [taps, 1, n]),
        (
            "freqz",
            "six poles, any grid",
            signal,
            [*signal.butter(6, 0.2), np.geomspace(0.01, 3, n)],
        ),
        ("firwin", "n taps", signal, [n, 0.2]),
    ]:
        ours, peer = (
            partial(getattr(module, name), *arguments) for module in (foundations, library)
        )
        yield Case(f"{name}, {detail}", ours, "SciPy", peer, _check)
    short = x[: n // 20]
    yield Case(
        f"dft, {len(short):,} samples",
        partial(foundations.dft, short),
        "SciPy's DFT matrix",
        lambda: linalg.dft(len(short)) @ short,
        _check,
    )


def _next_prime(n: int) -> int:
    return next(p for p in range(n, 2 * n) if (p % np.arange(2, p)).all())


def _check(ours: Any, peer: Any) -> None:
    np.testing.assert_allclose(ours, peer, rtol=0, atol=1e-11 * np.abs(peer).max())
