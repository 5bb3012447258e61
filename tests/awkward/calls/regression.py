import numpy as np
from sklearn import metrics

from mlnotes import regression
from mlnotes.regression import Window
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales, shifts

_rng = np.random.default_rng(0)
Y = _rng.poisson(5 + COUNTS @ [1, 0.5, 0]) + 1.0
XY, CURVE = dict(X=COUNTS, y=Y), dict(x=_rng.permutation(60) * 1.0, y=Y)
PAIR = dict(y_true=Y, y_pred=6 + COUNTS[:, 0])
EACH_ROW = Symmetry("X", "y", then=reorders)


def measure(function, power, oracle=None, offset=True, **options):
    """An error measure, whose units are those of y to this power."""
    return Call(
        function,
        PAIR,
        options,
        oracle=oracle,
        rows=Symmetry(*PAIR),
        units=Symmetry(*PAIR, then=scales(power)),
        offset=Symmetry(*PAIR) if offset else None,
    )


def of_x_and_y(function, run, rows, moves_with_y=False):
    """An answer in the units of y, which ignores the units and the origin of X."""
    return [
        Call(function, XY, run=run, rows=rows, units=Symmetry("X"), offset=Symmetry("X")),
        Call(
            function,
            dict(y=Y, X=COUNTS),
            run=run,
            units=Symmetry("y", then=scales(1)),
            offset=Symmetry("y", then=shifts) if moves_with_y else Symmetry("y"),
        ),
    ]


def widest(interval):
    """The interval at the greatest value of every feature, for one that is slow at many rows."""
    return lambda X, y: interval(regression.least_squares(X, y), [np.max(X, axis=0)])


def fitted(X, y):
    return regression.least_squares(X, y).predict(X)


def last_eta(X, y):
    *_, last = regression.irls(regression.GLMLoss(X, y, regression.Poisson()))
    return last.eta


MEASURES = [
    measure(regression.mean_squared_error, 2, metrics.mean_squared_error),
    measure(regression.root_mean_squared_error, 1, metrics.root_mean_squared_error),
    measure(regression.mean_absolute_error, 1, metrics.mean_absolute_error),
    measure(
        regression.mean_absolute_percentage_error,
        0,
        metrics.mean_absolute_percentage_error,
        offset=False,
    ),
    measure(regression.relative_absolute_error, 0),
    measure(regression.relative_squared_error, 0),
    measure(regression.root_relative_squared_error, 0),
    measure(regression.r2_score, 0, metrics.r2_score),
    measure(regression.adjusted_r2_score, 0, n_features=3),
    Call(
        regression.loglik_from_rss,
        dict(rss=Y),
        dict(n=10),
        rows=Symmetry("rss", then=reorders),
        units=Symmetry("rss", then=lambda answer, c: answer - 5 * np.log(c)),
    ),
    *(
        Call(
            criterion,
            dict(loglik=-Y, n_params=GROUP),
            options,
            rows=Symmetry("loglik", "n_params", then=reorders),
            offset=Symmetry("loglik", then=lambda answer, c: answer - 2 * c),
        )
        for criterion, options in [
            (regression.aic, {}),
            (regression.aicc, dict(n=10)),
            (regression.bic, dict(n=10)),
        ]
    ),
]

LEAST_SQUARES = [
    fitting(
        regression.LinearRegression(), y=Y, rows=EACH_ROW, units=Symmetry("X"), offset=Symmetry("X")
    ),
    *of_x_and_y(regression.least_squares, fitted, EACH_ROW, moves_with_y=True),
    *of_x_and_y(regression.leave_one_out_residuals, None, EACH_ROW),
    *of_x_and_y(
        regression.residual_sd,
        lambda X, y: regression.residual_sd(regression.least_squares(X, y)),
        Symmetry("X", "y"),
    ),
    Call(
        regression.standard_errors,
        XY,
        run=lambda X, y: regression.standard_errors(regression.least_squares(X, y))[1:],
        rows=Symmetry("X", "y"),
        units=Symmetry("X", then=scales(-1)),
        offset=Symmetry("X", "y"),
    ),
    Call(
        regression.leverage,
        dict(X=COUNTS),
        rows=Symmetry("X", then=reorders),
        units=Symmetry("X"),
        offset=Symmetry("X"),
    ),
    *(
        call
        for interval in (
            regression.confidence_interval,
            regression.prediction_interval,
            regression.tolerance_interval,
        )
        for call in of_x_and_y(interval, widest(interval), Symmetry("X", "y"), moves_with_y=True)
    ),
    Call(regression.tolerance_factor, {}, dict(h=0.1, dof=9)),
    Call(
        regression.distribution_free_interval,
        dict(sample=Y),
        rows=Symmetry("sample"),
        units=Symmetry("sample", then=scales(1)),
        offset=Symmetry("sample", then=shifts),
    ),
    Call(
        regression.batch_descent,
        XY,
        dict(rate=1e-3),
        rows=Symmetry("X", "y"),
        units=Symmetry("y", then=scales(1)),
    ),
    Call(regression.lms, XY, dict(rate=1e-3), units=Symmetry("y", then=scales(1))),
]

GENERALIZED = [
    fitting(regression.PoissonRegressor(), y=Y, rows=EACH_ROW, offset=Symmetry("X")),
    fitting(regression.PoissonRegressor(alpha=0), y=Y, units=Symmetry("X"), offset=Symmetry("X")),
    Call(
        regression.irls,
        XY,
        run=last_eta,
        rows=EACH_ROW,
        units=Symmetry("y", then=lambda answer, c: answer + np.log(c)),
        offset=Symmetry("X"),
    ),
]

LOCAL = [
    Call(
        regression.lowess,
        CURVE,
        rows=Symmetry("x", "y", then=reorders),
        units=Symmetry("x"),
        offset=Symmetry("x"),
    ),
    Call(
        regression.lowess,
        dict(y=Y, x=CURVE["x"]),
        dict(degree=2),
        units=Symmetry("y", then=scales(1)),
        offset=Symmetry("y", then=shifts),
    ),
    Call(
        regression.smoother_matrix,
        dict(x=CURVE["x"]),
        rows=Symmetry("x", then=lambda answer, order: answer[order][:, order]),
        units=Symmetry("x"),
        offset=Symmetry("x"),
    ),
    Call(
        regression.robustness_weights,
        CURVE,
        dict(window=Window(), degree=1),
        rows=Symmetry("x", "y", then=lambda answer, order: answer.reshape(5, -1)[:, order].ravel()),
        units=Symmetry("x", "y"),
        offset=Symmetry("x"),
        step=True,
    ),
    Call(
        regression.local_shares,
        dict(u=COUNTS.T - 9, weights=COUNTS.T + 1),
        dict(degree=2),
        rows=Symmetry("u", "weights", then=reorders),
        units=Symmetry("u", "weights"),
        step=True,
    ),
]

CALLS = MEASURES + LEAST_SQUARES + GENERALIZED + LOCAL
LIMITS = {
    "PoissonRegressor": lambda: regression.PoissonRegressor().fit(np.eye(2, 50_000), [1, 2]),
    "lowess": lambda: regression.lowess(np.arange(1e5), np.arange(1e5)),
    "lowess, robust_steps": lambda: regression.lowess(**CURVE, robust_steps=10**9),
    "smoother_matrix": lambda: regression.smoother_matrix(np.arange(50_000)),
}
