from itertools import islice

import numpy as np
from sklearn import linear_model

from mlnotes import sparsity
from mlnotes.core import centre, take
from mlnotes.sparsity import SpikeAndSlab, SquaredLoss
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales, shifts

X, Y = COUNTS, 3.0 * GROUP + np.arange(60) % 4
DATA, SIGNAL = dict(X=X, y=Y), Y[:12]
ROWS, FITTED_ROWS = Symmetry("X", "y"), Symmetry("X", "y", then=reorders)
EDGES = sparsity.grid_edges(3, 4)


def on_loss(function, run, alpha=0.5):
    """A step of a lasso solver, whose weights follow the units of y and alpha together."""
    return Call(
        function,
        DATA,
        dict(alpha=alpha),
        lambda X, y, alpha: run(SquaredLoss(X, y), np.zeros(X.shape[1]), alpha),
        rows=ROWS,
        units=Symmetry("y", "alpha", then=scales(1)),
        step=True,
    )


def first_descent(loss, w, alpha):
    signs = np.sign(loss.Xy)
    return sparsity.descend(loss, w, signs, loss.Xy - alpha * signs, 0)


def first_knots(loss, w, alpha):
    top = np.abs(loss.Xy).max()
    return top * sparsity.next_knots(loss, top, w, loss.Xy, w, loss.Xy, w)[0]


def on_problem(function, run):
    """The posterior over models, which standardizing frees from units and offsets."""
    return [
        Call(
            function,
            dict(X=X, y=Y),
            run=lambda X, y: run(SpikeAndSlab(X, y)),
            rows=ROWS,
            units=Symmetry(name),
            offset=Symmetry(name),
        )
        for name in DATA
    ]


def regressions(model, unit_power):
    """Predictions follow y. With X and y in new units, alpha takes them to `unit_power`."""

    def run(X, y, size):
        fresh = type(model)(**model.get_params() | {"alpha": model.alpha * size**unit_power})
        return fresh.fit(X, y).predict(X)

    return [
        fitting(model, y=Y, rows=FITTED_ROWS, offset=Symmetry("X")),
        Call(
            type(model),
            DATA,
            dict(size=1.0),
            run,
            units=Symmetry("X", "y", "size", then=scales(1)),
            offset=Symmetry("y", then=shifts),
        ),
    ]


def library_ridge(X, y, alphas):
    if np.linalg.cond(X) > 1e6:
        raise ValueError("The library would lose too many digits to be the judge.")
    return np.transpose(
        [linear_model.Ridge(a, fit_intercept=False).fit(X, y).coef_ for a in alphas]
    )


CALLS = [
    Call(
        sparsity.soft_threshold,
        dict(z=SIGNAL),
        dict(threshold=2.0),
        oracle=lambda z, threshold: np.sign(z) * np.maximum(abs(z) - threshold, 0),
        rows=Symmetry("z", then=reorders),
        units=Symmetry("z", "threshold", then=scales(1)),
    ),
    Call(
        sparsity.block_threshold,
        dict(v=SIGNAL),
        dict(threshold=2.0),
        rows=Symmetry("v", then=reorders),
        units=Symmetry("v", "threshold", then=scales(1)),
    ),
    Call(
        sparsity.ridge_path,
        DATA,
        dict(alphas=np.array([1.0, 30])),
        oracle=library_ridge,
        rows=ROWS,
        units=Symmetry("y", then=scales(1)),
    ),
    Call(
        sparsity.tikhonov,
        DATA,
        dict(size=2.0),
        lambda X, y, size: sparsity.tikhonov(X, y, size * np.eye(np.shape(X)[1])),
        rows=ROWS,
        units=Symmetry("X", "size", then=scales(-1)),
    ),
    Call(
        sparsity.lasso_path,
        DATA,
        run=lambda X, y: sparsity.lasso_path(X, y, alphas=6)[1],
        rows=ROWS,
        units=Symmetry("X", then=scales(-1)),
    ),
    Call(
        sparsity.enet_path,
        DATA,
        run=lambda X, y: sparsity.enet_path(X, y, alphas=6)[1],
        rows=ROWS,
        units=Symmetry("X", "y"),
    ),
    *(
        Call(
            sparsity.lars_path,
            DATA,
            dict(method=method),
            lambda X, y, method: sparsity.lars_path(X, y, method=method)[2],
            rows=ROWS,
            units=Symmetry("X", then=scales(-1)),
        )
        for method in ("lar", "lasso")
    ),
    *regressions(sparsity.Ridge(30), 2),
    *regressions(sparsity.Lasso(0.5), 2),
    *regressions(sparsity.ElasticNet(0.5), 2),
    *regressions(sparsity.CoordinateLasso(0.5, max_iter=500), 2),
    *regressions(sparsity.GroupLasso(0.2, max_iter=500), 1),
    fitting(sparsity.CoordinateLasso(0.5, max_iter=500, selection="random"), y=Y, rows=FITTED_ROWS),
    fitting(sparsity.GroupLasso(0.2, groups=list("aab")), y=Y, units=Symmetry("X")),
    on_loss(sparsity.active_set, lambda *start: take(sparsity.active_set(*start), 9)[-1].w),
    on_loss(sparsity.descend, first_descent),
    on_loss(sparsity.lars, lambda loss, *_: [knot.w for knot in islice(sparsity.lars(loss), 9)]),
    on_loss(sparsity.next_knots, first_knots),
    on_loss(sparsity.coordinate_descent, lambda *s: sparsity.coordinate_descent(*s, [0, 1, 2, 0])),
    on_loss(sparsity.kkt_violations, sparsity.kkt_violations),
    Call(sparsity.coordinate_order, {}, dict(d=5, selection="random", random_state=0)),
    Call(
        sparsity.block_descent,
        dict(y=Y),
        dict(alpha=0.1),
        lambda y, alpha: take(sparsity.block_descent([3**0.5 * np.eye(3)[GROUP]], y, alpha), 2)[1:],
        units=Symmetry("y", "alpha", then=scales(1)),
        step=True,
    ),
    *(
        Call(
            sparsity.fused_lasso,
            dict(y=SIGNAL),
            dict(l2=0.7, edges=edges),
            units=Symmetry("y", "l2", then=scales(1)),
            offset=Symmetry("y", then=shifts),
        )
        for edges in (None, EDGES)
    ),
    Call(
        sparsity.fused_admm,
        dict(y=SIGNAL),
        dict(D=sparsity.fusion.edge_differences(EDGES, 12), l2=0.7, rho=1),
        units=Symmetry("y", "l2", then=scales(1)),
        step=True,
    ),
    Call(sparsity.grid_edges, {}, dict(height=2, width=3)),
    Call(sparsity.difference_matrix, {}, dict(d=5, order=2)),
    Call(
        sparsity.bootstrap_lasso,
        DATA,
        dict(alphas=np.array([0.5, 20]), n_resamples=4, random_state=0),
        units=Symmetry("y", "alphas"),
        offset=Symmetry("X", "y"),
    ),
    Call(
        sparsity.bayesian_lasso,
        DATA,
        dict(kappa=1.0, random_state=0),
        rows=ROWS,
        units=Symmetry("y", then=scales(1)),
        offset=Symmetry("X", "y"),
    ),
    Call(
        sparsity.laplace_gibbs,
        dict(X=X, response=Y),  # its caller refuses a constant response
        run=lambda X, response: sparsity.laplace_gibbs(
            centre(X)[1], centre(response)[1], 1, np.random.default_rng(0)
        ),
        rows=Symmetry("X", "response"),
        units=Symmetry("response", then=scales(1)),
        step=True,
    ),
    *on_problem(sparsity.exact_posterior, lambda p: sparsity.exact_posterior(p).probabilities),
    *on_problem(sparsity.bic_posterior, lambda p: sparsity.bic_posterior(p).probabilities),
    *on_problem(sparsity.collapsed_gibbs, lambda p: sparsity.collapsed_gibbs(p, 0)),
    *on_problem(
        sparsity.bernoulli_gaussian_gibbs, lambda p: sparsity.bernoulli_gaussian_gibbs(p, 0)
    ),
]


def wide(d):
    return np.random.default_rng(0).normal(size=(60, d)), Y


def tangle(n):
    return np.random.default_rng(0).integers(n, size=(3 * n, 2))


LIMITS = {
    "2^D models": lambda: sparsity.exact_posterior(SpikeAndSlab(*wide(40))),
    "2^D models by BIC": lambda: sparsity.bic_posterior(SpikeAndSlab(*wide(40))),
    "a huge model": lambda: take(sparsity.collapsed_gibbs(SpikeAndSlab(*wide(40_000)), 0), 1),
    "a wide Bayesian lasso": lambda: sparsity.bayesian_lasso(*wide(20_000), kappa=1),
    "a long path": lambda: sparsity.lasso_path(X, Y, alphas=10**10),
    "a wide path": lambda: sparsity.enet_path(*wide(20_000), alphas=50_000),
    "a wide ridge path": lambda: sparsity.ridge_path(*wide(20_000), np.ones(50_000)),
    "differences of many points": lambda: sparsity.difference_matrix(10**5),
    "differences of high order": lambda: sparsity.difference_matrix(5000, 4000),
    "a tangled graph": lambda: sparsity.fused_lasso(np.arange(20_000), l2=1, edges=tangle(20_000)),
    "ADMM on a tangled graph": lambda: next(
        sparsity.fused_admm(
            np.zeros(20_000), sparsity.fusion.edge_differences(tangle(20_000), 20_000), 1, 1
        )
    ),
    "a huge grid": lambda: sparsity.grid_edges(10**5, 10**5),
}
