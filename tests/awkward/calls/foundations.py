from functools import partial

import numpy as np
from scipy import fft, signal, special, stats

from mlnotes import foundations as f
from tests.awkward.call import COUNTS, Call, Symmetry, reorders, scales

SIGNAL, POSITIVE = COUNTS[:, 0], COUNTS + 1
RATES = np.linspace(0.01, 0.3, 12)
B, A = signal.butter(2, 0.3)


def linear(name):
    return Symmetry(name, then=scales(1))


def each(name):
    return Symmetry(name, then=reorders)


def mean(function, oracle, **options):
    return Call(
        function,
        dict(a=POSITIVE, weights=POSITIVE[:, 1]),
        options,
        oracle=lambda a, weights, **p: oracle(a, **p, weights=weights[:, None] + 0 * a),
        rows=Symmetry("a", "weights"),
        units=linear("a"),
    )


def growth(values):
    return values[1:] / values[:-1]


def returns(function, oracle, **options):
    def run(values, **options):
        # The shared table numbers its rows downwards, which as a history is rightly refused.
        if hasattr(values, "iloc"):
            values = values.reset_index(drop=True)
        return function(values, **options)

    return Call(function, dict(values=POSITIVE), options, run, oracle, units=Symmetry("values"))


CALLS = [
    mean(f.gmean, stats.gmean),
    mean(f.hmean, stats.hmean),
    mean(f.pmean, stats.pmean, p=0.3),
    mean(f.pmean, stats.pmean, p=2.5),
    Call(f.gmean, dict(weights=POSITIVE, a=POSITIVE), units=Symmetry("weights")),
    Call(
        f.power_mean,
        dict(x=POSITIVE[:, 0]),
        run=lambda x: f.power_mean(x, np.array(1 / len(x)), 2, x.max() or np.array(1.0)),
        oracle=lambda x: np.sqrt(np.mean(x**2)),
        rows=Symmetry("x"),
        units=linear("x"),
        step=True,
    ),
    returns(f.simple_returns, lambda values: np.diff(values, axis=0) / values[:-1]),
    returns(f.log_returns, lambda values: np.log(growth(values.astype(np.longdouble)))),
    returns(
        f.cagr,
        lambda values, years: (values[-1] / values[0].astype(np.longdouble)) ** (1 / years) - 1,
        years=5,
    ),
    Call(
        f.effective_rate,
        dict(apr=RATES),
        dict(m=12),
        oracle=lambda apr, m: (1 + apr.astype(np.longdouble) / m) ** m - 1,
        rows=each("apr"),
    ),
    Call(
        f.nominal_rate,
        dict(effective=RATES),
        dict(m=12),
        oracle=lambda effective, m: m * special.expm1(special.log1p(effective) / m),
        rows=each("effective"),
    ),
    Call(
        f.log_stirling,
        dict(n=POSITIVE[:, 0] + 4),
        dict(terms=3),
        oracle=lambda n, terms: special.gammaln(n + 1),
        rows=each("n"),
    ),
    Call(f.power_tower, {}, dict(base=1.2)),
    Call(
        f.tower_limit,
        dict(base=np.linspace(0.1, 1.4, 12)),
        oracle=lambda base: np.exp(-special.lambertw(-np.log(base)).real),
        rows=each("base"),
    ),
    *(
        Call(function, dict(x=SIGNAL), oracle=fft.fft, units=linear("x"))
        for function in (f.dft, f.fft)
    ),
    *(
        Call(function, dict(X=SIGNAL), oracle=lambda X: fft.ifft(X), units=linear("X"))
        for function in (f.idft, f.ifft)
    ),
    Call(f.fft, dict(x=SIGNAL), run=lambda x: f.fft(x)[min(1, len(x) - 1) :], offset=Symmetry("x")),
    Call(
        f.radix2,
        dict(X=SIGNAL[:32, None]),
        oracle=lambda X: fft.fft(X[:, 0]),
        units=linear("X"),
        step=True,
    ),
    Call(f.lfilter, dict(x=SIGNAL), dict(b=B, a=A), oracle=signal.lfilter, units=linear("x")),
    Call(f.lfilter, dict(b=B), dict(a=A, x=SIGNAL), oracle=signal.lfilter, units=linear("b")),
    Call(
        f.lfilter,
        dict(a=A),
        dict(b=B, x=SIGNAL[:8]),
        oracle=signal.lfilter,
        units=Symmetry("a", "b"),
    ),
    Call(
        f.feed_back,
        dict(v=SIGNAL),
        dict(a=A),
        oracle=lambda v, a: signal.lfilter(1, a, v),
        units=linear("v"),
        step=True,
    ),
    Call(
        f.freqz,
        dict(b=B),
        dict(a=A, worN=16),
        run=lambda **given: f.freqz(**given)[1],
        oracle=lambda **given: signal.freqz(**given)[1],
        units=linear("b"),
    ),
    Call(
        f.freqz,
        dict(worN=RATES),
        dict(b=B, a=A, fs=1.0),
        run=lambda **given: f.freqz(**given)[1],
        rows=each("worN"),
        units=Symmetry("worN", "fs"),
    ),
    Call(
        f.firwin,
        {},
        dict(numtaps=11, cutoff=0.3, fs=2.0),
        oracle=signal.firwin,
        units=Symmetry("cutoff", "fs"),
    ),
]

LONG = np.broadcast_to(1.0, 10**6)
LIMITS = {
    "dft": partial(f.dft, LONG),
    "idft": partial(f.idft, LONG),
    "lfilter, feedback": partial(f.lfilter, 1, LONG, SIGNAL),
    "lfilter, taps": partial(f.lfilter, LONG, 1, LONG),
    "freqz, even grid": partial(f.freqz, LONG, worN=10**6),
    "freqz, any grid": partial(f.freqz, LONG, worN=LONG),
    "log_stirling": partial(f.log_stirling, 10, terms=10**9),
}
