"""Designing a low-pass FIR filter by tapering the impulse response of the ideal one."""

import numpy as np

from mlnotes.core import Floats, check_count, check_number

__all__ = ["firwin"]

# A window is c_0 + c_1 cos(πu) + c_2 cos(2πu), as u runs from -1 to 1 along the taps.
WINDOWS = {
    "boxcar": [1.0],
    "hann": [0.5, 0.5],
    "hamming": [0.54, 0.46],
    "blackman": [0.42, 0.5, 0.08],
}


def firwin(numtaps: int, cutoff: float, *, window: str = "hamming", fs: float = 2) -> Floats:
    """Low-pass taps that sum to 1, for a `cutoff` in the units of `fs`.

    >>> firwin(3, 90, window="boxcar", fs=360).round(2)
    array([0.28, 0.44, 0.28])
    """
    numtaps = check_count(numtaps, "numtaps", at_least=1)
    fs = check_number(fs, "fs", above=0)
    cutoff = check_number(cutoff, "cutoff", above=0, below=fs / 2)
    lag = np.arange(numtaps, dtype=float) - (numtaps - 1) / 2
    b = np.sinc(2 * cutoff / fs * lag) * _taper(window, lag)
    return b / b.sum()


def _taper(window: str, lag: Floats) -> Floats:
    if not isinstance(window, str) or window not in WINDOWS:
        raise ValueError(f"There is no window {window!r}. Choose from: {', '.join(WINDOWS)}.")
    c, angle = WINDOWS[window], lag * (np.pi / (lag[-1] or 1))
    taper = np.full(len(lag), c[0])
    for k in range(1, len(c)):
        taper += c[k] * np.cos(k * angle)
    if taper[len(lag) // 2] < 1e-12:
        raise ValueError(f"The {window} window is zero at both ends, so two taps are too few.")
    return taper
