from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from sklearn.metrics import pairwise

from mlnotes import kernels
from mlnotes.core import take
from mlnotes.kernels.minimal_optimization import PairDistances
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales, shifts

X = COUNTS + np.random.default_rng(0).integers(64, size=COUNTS.shape) / 64  # no tied distances
Y = 3.0 * GROUP + np.arange(60) % 4
WIDE = np.hstack([np.roll(COUNTS, k, axis=0) for k in range(7)])[:20]
GRAM = COUNTS[:8] @ COUNTS[:8].T
SIGNS = np.where(GROUP[:8] == 0, 1.0, -1.0)
BOX = kernels.SMOLimits(-np.ones(8), np.ones(8), 0.1)
FITTED_ROWS, ANY_UNITS, ANY_OFFSET = Symmetry("X", "y", then=reorders), Symmetry("X"), Symmetry("X")
SOLVED = dict(tol=1e-9, max_iter=20_000)


def both_ways(answer, order):
    return answer[order][:, order]


def gram(function, table=COUNTS[:20], **properties):
    return Call(function, dict(X=table), rows=Symmetry("X", then=both_ways), **properties)


def on_gram(function, **properties):
    """Spoils the points, so that the matrix is still a Gram matrix."""
    return [
        Call(function, dict(K=GRAM), units=Symmetry("K", then=scales(1)), offset=Symmetry("K")),
        gram(function, run=lambda X: function(kernels.linear_kernel(X)), **properties),
    ]


def direct_rbf(X, sigma):
    return np.exp(-cdist(X, X, "sqeuclidean") / (2 * sigma**2))


def direct_density(X, y):
    h, d = 2, X.shape[1]
    heights = logsumexp(-cdist(X, X, "sqeuclidean") / (2 * h**2), axis=1)
    return heights - np.log(len(X)) - d / 2 * np.log(2 * np.pi * h**2)


def first_trade(y):
    start = kernels.smo_state(np.zeros(8), y, BOX)
    return kernels.smo_step(start, GRAM, PairDistances(GRAM), BOX).beta


def scores_up_to_sign(X, model):
    scores = model.fit(X).transform(X)
    return scores @ scores.T


CALLS = [
    gram(kernels.linear_kernel, oracle=pairwise.linear_kernel, units=Symmetry("X", then=scales(2))),
    gram(kernels.polynomial_kernel, oracle=pairwise.polynomial_kernel),
    gram(kernels.cosine_kernel, oracle=pairwise.cosine_similarity, units=ANY_UNITS),
    *(
        gram(
            kernels.rbf_kernel,
            table,
            options=dict(sigma=30.0),
            run=lambda X, sigma: kernels.rbf_kernel(X, gamma=0.5 / sigma**2),
            oracle=direct_rbf,
            units=Symmetry("X", "sigma"),
            offset=ANY_OFFSET,
        )
        for table in (COUNTS[:20], WIDE)
    ),
    *(
        gram(
            kernels.gaussian_kernel,
            options=dict(sigma=30.0),
            run=lambda X, sigma, shape=shape: kernels.gaussian_kernel(
                X, covariance=sigma**2 * shape(np.shape(X)[1])
            ),
            oracle=direct_rbf,
            units=Symmetry("X", "sigma"),
            offset=ANY_OFFSET,
        )
        for shape in (np.ones, np.eye)
    ),
    Call(
        kernels.make_kernel,
        dict(X=COUNTS),
        run=lambda X: kernels.make_kernel("rbf", X).gamma,
        rows=Symmetry("X"),
        units=Symmetry("X", then=scales(-2)),
        offset=ANY_OFFSET,
    ),
    *on_gram(kernels.centre_gram),
    *on_gram(kernels.squared_kernel_distances),
    Call(kernels.string_kernel, {}, dict(X=["banana", "", "bandana"], length={1: 1, 2: 3})),
    Call(kernels.substring_counts, {}, dict(text="banana", length=2)),
    Call(kernels.kernel_sd, {}, dict(kernel="epanechnikov", d=2)),
    Call(kernels.smoothing_kernel, dict(u=Y / 4), rows=Symmetry("u", then=reorders)),
    *(
        Call(
            rule,
            dict(X=X),
            rows=Symmetry("X"),
            units=Symmetry("X", then=scales(1)),
            offset=ANY_OFFSET,
        )
        for rule in (kernels.rule_of_thumb, kernels.likelihood_bandwidth)
    ),
    fitting(
        kernels.KernelDensity(),
        rows=FITTED_ROWS,
        units=Symmetry("X", then=lambda answer, factor: answer - 3 * np.log(factor)),
        offset=ANY_OFFSET,
    ),
    fitting(kernels.KernelDensity(bandwidth=2), oracle=direct_density),
    fitting(kernels.NadarayaWatson(), X, Y, rows=FITTED_ROWS, units=ANY_UNITS, offset=ANY_OFFSET),
    fitting(
        kernels.NadarayaWatson(bandwidth=3, kernel="epanechnikov"),
        y=Y,
        units=Symmetry("y", then=scales(1)),
        offset=Symmetry("y", then=shifts),
    ),
    *(
        gram(
            kernels.KernelPCA,
            X,
            run=partial(scores_up_to_sign, model=model),
            units=Symmetry("X", then=scales(power)),
            offset=ANY_OFFSET,
        )
        for model, power in [
            (kernels.KernelPCA(), 2),
            (kernels.KernelPCA(kernel="rbf", gamma="scale"), 0),
        ]
    ),
    *(
        fitting(
            kernels.KernelNeighborsClassifier(kernel=kernel),
            X,
            np.arange(60) % 2,
            rows=FITTED_ROWS,
            units=ANY_UNITS,
            offset=ANY_OFFSET if kernel == "linear" else None,
        )
        for kernel in ("linear", "cosine")
    ),
    fitting(kernels.SVC(**SOLVED), rows=FITTED_ROWS, units=ANY_UNITS, offset=ANY_OFFSET),
    fitting(kernels.SVR(**SOLVED), y=Y, rows=FITTED_ROWS, units=ANY_UNITS, offset=ANY_OFFSET),
    fitting(kernels.SVR(kernel="linear", **SOLVED), y=Y, offset=Symmetry("y", then=shifts)),
    *(
        fitting(model, X, y, rows=FITTED_ROWS, units=ANY_UNITS, offset=ANY_OFFSET)
        for model, y in [
            (kernels.KernelMachineRegressor(), Y),
            (kernels.KernelMachineRegressor(penalty="l1", alpha=0.01), Y),
            (kernels.KernelMachineClassifier(), GROUP % 2),
            (kernels.KernelMachineClassifier(penalty="l1", alpha=0.01), GROUP % 2),
        ]
    ),
    fitting(kernels.KernelMachineRegressor(6), X, Y, units=ANY_UNITS, offset=ANY_OFFSET),
    fitting(
        kernels.KernelMachineRegressor(),
        y=Y,
        units=Symmetry("y", then=scales(1)),
        offset=Symmetry("y", then=shifts),
    ),
    Call(
        kernels.l1_logistic,
        dict(Phi=COUNTS, y=GROUP % 2),
        dict(alpha=0.1),
        lambda **given: list(kernels.l1_logistic(**given))[-1].objective,
        rows=Symmetry("Phi", "y"),
        units=Symmetry("Phi", "alpha"),
        offset=Symmetry("Phi"),
    ),
    Call(
        kernels.lasso_newton_step,
        dict(Phi=COUNTS, y=GROUP % 2),
        dict(w=np.zeros(3), b=0.0, alpha=0.1),
        lambda **given: kernels.lasso_newton_step(**given)[0],
        rows=Symmetry("Phi", "y"),
        units=Symmetry("Phi", "alpha", then=scales(-1)),
        offset=Symmetry("Phi"),
        step=True,
    ),
    Call(
        kernels.smo,
        dict(K=GRAM, y=SIGNS, lower=SIGNS.clip(-1, 0), upper=SIGNS.clip(0)),
        run=lambda **given: take(kernels.smo(**given), 5)[-1].beta,
        units=Symmetry("y", "lower", "upper", then=scales(1)),
        offset=Symmetry("y"),
    ),
    Call(
        kernels.smo_state,
        dict(residuals=Y[:8]),
        run=lambda residuals: kernels.smo_state(np.zeros(8), residuals, BOX).gain,
        rows=Symmetry("residuals", then=reorders),
        offset=Symmetry("residuals", then=shifts),
        step=True,
    ),
    Call(
        kernels.smo_step,
        dict(y=Y[:8] + np.arange(8) / 8),
        run=first_trade,
        offset=Symmetry("y"),
        step=True,
    ),
]

LONG = np.arange(200_000.0)[:, None]
LIMITS = {
    "a kernel matrix": lambda: kernels.rbf_kernel(LONG),
    "a string kernel matrix": lambda: kernels.string_kernel(["a"] * 200_000),
    "long substrings": lambda: kernels.substring_counts("ab" * 10**5, 10**5),
    "all components": lambda: kernels.KernelPCA().fit(LONG[:20_000]),
    "components of many rows": lambda: kernels.KernelPCA(2).fit(LONG),
    "a centroid on every row": lambda: kernels.KernelMachineRegressor("all").fit(LONG, LONG[:, 0]),
    "many centroids": lambda: kernels.KernelMachineRegressor(1000).fit(LONG, LONG[:, 0]),
    "Newton steps on many centroids": lambda: kernels.KernelMachineClassifier("all").fit(
        LONG[:1001], np.arange(1001) % 3
    ),
    "pairs of classes": lambda: kernels.SVC().fit(LONG, np.arange(len(LONG)) % 5000),
}
