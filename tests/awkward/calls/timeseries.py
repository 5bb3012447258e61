import numpy as np
from scipy import linalg, signal, stats
from statsmodels.tsa.stattools import acovf

from mlnotes import timeseries as ts
from tests.awkward.call import Call, Symmetry, scales, shifts

rng = np.random.default_rng(0)
Y = np.round(50 + signal.lfilter([5], [1, -0.6], rng.normal(size=48)))
TABLE = np.round(50 + signal.lfilter([5], [1, -0.5], rng.normal(size=(40, 2)), axis=0))
LIVES = dict(times=np.ceil(10 * rng.weibull(1.5, 40)), observed=1.0 * (rng.random(40) < 0.7))
A = np.array([[[0.5, 0.1], [0, 0.4]], [[0.1, 0], [-0.2, 0.1]]])
PROCESS = ts.ARMA.of([0.5], [0.3])
LEVEL = dict(m=50.0, sd=3.0)
EDGES = np.array([0, 4.5, 9.5, 14.5])
EYE = np.eye(2)

FREE = dict(units=Symmetry("y"), offset=Symmetry("y"))
FOLLOWS = dict(units=Symmetry("y", then=scales(1)), offset=Symmetry("y", then=shifts))
LINEAR = dict(units=Symmetry("y", then=scales(1)))
BOTH = Symmetry("times", "observed")


def forecasts(model):
    return lambda y: model.fit(y).forecast(5)


def filtered(y, m, sd):
    model = ts.StateSpace(1, 1, sd**2, 4 * sd**2)
    return ts.kalman_filter(y, model, (m, sd**2)), model


def levels_by_conditioning(y, m, sd):
    t = np.arange(1, len(y) + 1)
    P = np.minimum.outer(t, t)
    return m + P @ np.linalg.solve(P + 4 * np.eye(len(y)), y - m)


def correlations(y, nlags):
    gamma = acovf(y - y[0], nlag=nlags)
    return gamma / gamma[0]


def partials(y, nlags):
    r = correlations(y, nlags)
    return [1, *(linalg.solve_toeplitz(r[:k], r[1 : k + 1])[-1] for k in range(1, nlags + 1))]


def whitened(y, process):
    L = np.linalg.cholesky(linalg.toeplitz(process.autocovariances(len(y) - 1)))
    return np.linalg.solve(L, y)


def survival(times, observed):
    lives = stats.CensoredData.right_censored(times, observed == 0)
    return stats.ecdf(lives).sf.evaluate(np.unique(times))


def rates(times, observed, edges):
    return [
        observed[(a < times) & (times <= b)].sum() / (times.clip(a, b) - a).sum()
        for a, b in zip(edges, edges[1:], strict=False)
    ]


def corrected(y, m, sd):
    return ts.kalman_correct((m * np.ones(2), sd**2 * EYE), y, EYE, sd**2 * EYE).belief.mean


LEVELS = dict(
    units=Symmetry("y", "m", "sd", then=scales(1)), offset=Symmetry("y", "m", then=shifts)
)
SMOOTHERS = [{}, dict(trend=True), dict(seasonal="additive", period=4)]

CALLS = [
    Call(ts.acf, dict(y=Y), dict(nlags=4), oracle=correlations, **FREE),
    Call(ts.pacf, dict(y=Y), dict(nlags=4), oracle=partials, **FREE),
    Call(ts.ljung_box, dict(y=Y), dict(nlags=4), **FREE),
    Call(
        ts.durbin_levinson,
        dict(gamma=np.array([8.0, 4, 3, 1])),
        run=lambda gamma: [phi for phi, _ in ts.durbin_levinson(gamma)] + [1],
        units=Symmetry("gamma"),
    ),
    Call(ts.extend_predictor, dict(phi=np.array([0.5, 0.2])), dict(kappa=0.3), step=True),
    Call(ts.conditional_errors, dict(y=Y), dict(process=PROCESS), step=True, **LINEAR),
    Call(
        ts.exact_errors,
        dict(y=TABLE),
        dict(process=PROCESS),
        run=lambda y, process: ts.exact_errors(y, process)[0],
        oracle=whitened,
        step=True,
        **LINEAR,
    ),
    Call(
        ts.profile_likelihood,
        dict(w=Y),
        run=lambda w: ts.profile_likelihood(w, PROCESS, True, True).mean,
        units=Symmetry("w", then=scales(1)),
        offset=Symmetry("w", then=shifts),
        step=True,
    ),
    Call(ts.ARIMA, dict(y=Y), run=forecasts(ts.ARIMA((1, 0, 0))), **FOLLOWS),
    Call(ts.ARIMA, dict(y=Y), run=forecasts(ts.ARIMA((0, 1, 1), method="conditional")), **FOLLOWS),
    Call(
        ts.holt_winters,
        dict(y=Y),
        dict(level=50.0),
        run=lambda y, level: [s.level for s in ts.holt_winters(y, ts.Components(level), 0.3, 0.1)],
        units=Symmetry("y", "level", then=scales(1)),
        offset=Symmetry("y", "level", then=shifts),
    ),
    *(
        Call(
            ts.ExponentialSmoothing,
            dict(y=Y),
            run=forecasts(ts.ExponentialSmoothing(**parts)),
            **FOLLOWS,
        )
        for parts in SMOOTHERS
    ),
    Call(
        ts.ExponentialSmoothing,
        dict(y=Y),
        run=forecasts(ts.ExponentialSmoothing(seasonal="multiplicative", period=4)),
        **LINEAR,
    ),
    Call(
        ts.kalman_predict,
        dict(m=np.array([1.0, 2])),
        run=lambda m: ts.kalman_predict((m, EYE), A[0], EYE, 0).mean,
        units=Symmetry("m", then=scales(1)),
        step=True,
    ),
    Call(ts.kalman_correct, dict(y=Y[:2]), LEVEL, corrected, step=True, **LEVELS),
    Call(
        ts.kalman_filter,
        dict(y=Y),
        LEVEL,
        run=lambda **given: filtered(**given)[0].filtered.mean[-1],
        oracle=lambda **given: levels_by_conditioning(**given)[-1:],
        gaps=True,
        **LEVELS,
    ),
    Call(
        ts.kalman_smoother,
        dict(y=Y),
        LEVEL,
        run=lambda **given: ts.kalman_smoother(*filtered(**given)).mean.ravel(),
        oracle=levels_by_conditioning,
        gaps=True,
        **LEVELS,
    ),
    Call(
        ts.kaplan_meier,
        LIVES,
        run=lambda **lives: ts.kaplan_meier(**lives).survival,
        oracle=survival,
        rows=BOTH,
        units=Symmetry("times"),
        offset=Symmetry("times"),
    ),
    Call(
        ts.hazard_rates,
        LIVES,
        dict(edges=EDGES),
        oracle=rates,
        rows=BOTH,
        units=Symmetry("times", "edges", then=scales(-1)),
        offset=Symmetry("times", "edges"),
    ),
    Call(
        ts.fit_weibull,
        LIVES,
        rows=BOTH,
        units=Symmetry("times", then=lambda fit, factor: fit * [1, factor]),
    ),
    Call(
        ts.lagged,
        dict(Y=TABLE),
        dict(p=2),
        units=Symmetry("Y", then=scales(1)),
        offset=Symmetry("Y", then=shifts),
    ),
    Call(ts.companion, dict(A=A)),
    Call(ts.impulse_responses, dict(A=A), dict(steps=5)),
    Call(
        ts.run_var,
        dict(inputs=TABLE, past=TABLE[:2]),
        dict(A=A),
        units=Symmetry("inputs", "past", then=scales(1)),
    ),
    Call(ts.VAR, dict(y=TABLE), run=lambda y: ts.VAR(2).fit(y).forecast_interval(3), **FOLLOWS),
]

LONG = np.sin(np.arange(100_000.0) ** 2)
LIMITS = {
    "pacf lags": lambda: ts.pacf(LONG, 20_001),
    "ARMA weights": lambda: PROCESS.weights(10**9),
    "ARMA autocovariances": lambda: PROCESS.autocovariances(10**9),
    "ARMA roots": lambda: ts.ARMA.of(ar=LONG).inverse_roots(),
    "ARMA states": lambda: ts.ARMA.of(ma=LONG).state_space(),
    "ARIMA lags": lambda: ts.ARIMA(seasonal_order=(1, 0, 0, 365)).fit(LONG),
    "ARIMA steps": lambda: ts.ARIMA().fit(Y).forecast(10**9),
    "smoothing period": lambda: ts.ExponentialSmoothing(seasonal="additive", period=50_000).fit(
        LONG
    ),
    "smoothing steps": lambda: ts.Components(0).forecast(10**9),
    "Kalman covariances": lambda: ts.kalman_filter(
        LONG, ts.StateSpace(np.eye(99), np.ones(99), np.eye(99), 1), (np.zeros(99), np.eye(99))
    ),
    "VAR columns": lambda: ts.VAR(2000).fit(LONG[:, None]),
    "VAR steps": lambda: ts.VAR().fit(TABLE).forecast(10**9),
    "companion": lambda: ts.companion(LONG[:, None, None]),
    "impulse responses": lambda: ts.impulse_responses(np.zeros((1, 300, 300)), 10_000),
}
