import numpy as np
from scipy import sparse
from scipy.spatial.distance import cdist

from mlnotes import latent
from mlnotes.core import take
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales, shifts

rng = np.random.default_rng(0)
X = COUNTS[:24]
CLOUDS = 8 * np.eye(3)[GROUP] + rng.normal(size=(60, 3))
WIDE = 8 * np.eye(3, 40)[GROUP] + rng.normal(size=(60, 40))
ANSWERS = 1.0 * (rng.random((60, 6)) < np.where(GROUP == 0, 0.9, 0.1)[:, None])
SHARES = rng.dirichlet([1, 1], len(X))
SYMBOLS = np.array([0.0, 0, 1, 0, 0, 0, 1, 1, 1, 0, 1, 1])
SIZES = np.array([5.0, 2, 1])
FACTORS = rng.random((len(X), 2)), rng.random((2, 3))
CHAIN = latent.HMM(*map(np.array, ([0.5, 0.5], [[0.7, 0.3], [0.4, 0.6]], [[0.8, 0.2], [0.1, 0.9]])))
CLASSES = latent.LatentClasses(np.array([0.5, 0.5]), np.repeat([[0.6], [0.4]], 6, axis=1))
PRIOR = dict(m=7.0, sd=3.0)
SEED = dict(random_state=0)

FREE = dict(units=Symmetry("X"), offset=Symmetry("X"))
FOLLOWS = dict(units=Symmetry("X", then=scales(1)), offset=Symmetry("X", then=shifts))
WITH_PRIOR = dict(units=Symmetry("X", "m", "sd"), offset=Symmetry("X", "m"))


def pairs_reorder(answer, order):
    return answer[order][:, order]


def together(model):
    """The chance that two rows share a cluster, which does not depend on the clusters' numbers."""

    def run(X, random_state):
        model.set_params(random_state=random_state).fit(X)
        r = model.predict_proba(X) if hasattr(model, "predict_proba") else np.eye(3)[model.labels_]
        return r @ r.T

    return run


def mixture(m, sd):
    means = m + sd * np.array([[1.0, 0, 0], [0, 0, 1]])
    return latent.Mixture(np.array([0.4, 0.6]), means, np.tile(sd**2 * np.eye(3), (2, 1, 1)))


def clusters(m, sd):
    return latent.NormalClusters(m, 3 * sd, sd)


def process(function):
    def run(random_state):
        return function(2, lambda rng: rng.normal(), random_state)

    return Call(function, {}, SEED, run)


def rebuilt(X, random_state):
    model = latent.NMF(2, random_state=random_state)
    return model.inverse_transform(model.fit_transform(X))


def first_column_guessed(X, random_state):
    model = latent.MatrixFactorization(1, alpha=1, random_state=random_state).fit(X)
    hidden = np.ma.array(np.asanyarray(X), dtype=float, copy=True)
    hidden[:, 0] = np.nan
    return model.transform(hidden)[:, 0]


def tables(X):
    return latent.tables_of(X, GROUP[: len(X)])


CALLS = [
    *(
        Call(
            latent.lloyd,
            dict(X=points),
            dict(centers=points[:3] + 0.5),
            run=lambda X, centers: next(latent.lloyd(X, centers)).distances,
            oracle=lambda X, centers: cdist(X, centers, "sqeuclidean").min(axis=1),
            rows=Symmetry("X", then=reorders),
            units=Symmetry("X", "centers", then=scales(2)),
            offset=Symmetry("X", "centers"),
        )
        for points in (CLOUDS, WIDE)
    ),
    Call(
        latent.kmeans_plusplus,
        dict(X=WIDE),
        SEED,
        run=lambda X, random_state: latent.kmeans_plusplus(X, 4, random_state=random_state)[0],
        **FOLLOWS,
    ),
    *(
        Call(
            type(model),
            dict(X=CLOUDS),
            SEED,
            together(model),
            rows=Symmetry("X", then=pairs_reorder),
            **FREE,
        )
        for model in [
            latent.KMeans(3),
            latent.GaussianMixture(3, n_init=2),
            latent.GaussianMixture(3, covariance_type="diag", n_init=2),
        ]
    ),
    Call(
        latent.e_step,
        dict(X=X),
        PRIOR,
        run=lambda X, **prior: latent.e_step(X, mixture(**prior))[0],
        rows=Symmetry("X", then=reorders),
        step=True,
        **WITH_PRIOR,
    ),
    Call(
        latent.m_step,
        dict(X=X, r=SHARES),
        run=lambda X, r: latent.m_step(X, r).covariances[0],
        oracle=lambda X, r: np.cov((X - X[0]).T, aweights=r[:, 0], bias=True),
        rows=Symmetry("X", "r"),
        units=Symmetry("X", then=scales(2)),
        offset=Symmetry("X"),
        step=True,
    ),
    Call(
        latent.em,
        dict(X=X),
        PRIOR,
        run=lambda X, **prior: take(latent.em(X, mixture(**prior)), 2)[-1].responsibilities,
        rows=Symmetry("X", then=reorders),
        **WITH_PRIOR,
    ),
    Call(
        latent.latent_class_m_step,
        dict(X=ANSWERS[:24], expected=SHARES),
        rows=Symmetry("X", "expected"),
        units=Symmetry("expected"),
        step=True,
    ),
    Call(
        latent.latent_class_em,
        dict(X=ANSWERS, counts=1.0 + GROUP),
        run=lambda X, counts: take(latent.latent_class_em(X, CLASSES, counts), 3)[-1].classes,
        rows=Symmetry("X", "counts"),
        units=Symmetry("counts"),
    ),
    fitting(latent.BernoulliMixture(2, n_init=2), ANSWERS, rows=Symmetry("X", "y", then=reorders)),
    Call(latent.forward_backward, dict(x=SYMBOLS), dict(model=CHAIN), gaps=True),
    Call(latent.viterbi, dict(x=SYMBOLS), dict(model=CHAIN), gaps=True),
    Call(latent.baum_welch, dict(x=SYMBOLS), dict(start=CHAIN), gaps=True),
    Call(
        latent.baum_welch_m_step,
        {},
        dict(posterior=latent.forward_backward(SYMBOLS, CHAIN), old=CHAIN),
        step=True,
    ),
    Call(
        latent.CategoricalHMM,
        dict(X=SYMBOLS),
        SEED,
        run=lambda X, **seed: latent.CategoricalHMM(2, tol=1e-3, n_init=1, **seed).fit(X).model_,
        gaps=True,
    ),
    Call(
        latent.multiplicative_update,
        dict(WtX=FACTORS[0].T @ X, H=FACTORS[1]),
        dict(WtW=FACTORS[0].T @ FACTORS[0]),
        units=Symmetry("WtX", "H", then=scales(1)),
        step=True,
    ),
    Call(
        latent.coordinate_update,
        dict(WtX=FACTORS[0].T @ X, H=FACTORS[1]),
        dict(WtW=FACTORS[0].T @ FACTORS[0]),
        units=Symmetry("WtX", "H", then=scales(1)),
        step=True,
    ),
    Call(
        latent.nmf_steps,
        dict(X=X, W=FACTORS[0]),
        run=lambda X, W: np.matmul(*take(latent.nmf_steps(X, W, FACTORS[1]), 3)[-1]),
        rows=Symmetry("X", "W", then=reorders),
        units=Symmetry("X", then=scales(1)),
    ),
    Call(
        latent.NMF,
        dict(X=X),
        SEED,
        rebuilt,
        rows=Symmetry("X", then=reorders, rtol=1e-2),  # another start, stopped at the same tol
        units=Symmetry("X", then=scales(1)),
        takes_sparse=True,
    ),
    Call(
        latent.ridge_rows,
        dict(X=X),
        dict(mean=7.0),
        run=lambda X, mean: latent.ridge_rows(latent.Ratings.of(X), mean, FACTORS[1].T, 1),
        rows=Symmetry("X", then=reorders),
        offset=Symmetry("X", "mean"),
        step=True,
    ),
    Call(
        latent.als,
        dict(X=X),
        dict(alpha=3.0, **SEED),
        run=lambda X, alpha, random_state: take(
            latent.als(latent.Ratings.of(X), 1, alpha, random_state), 3
        )[-1][1:],
        offset=Symmetry("X"),
        gaps=True,
    ),
    Call(
        latent.sgd,
        dict(X=X),
        SEED,
        run=lambda X, random_state: take(
            latent.sgd(latent.Ratings.of(X), 1, 3, 0.005, random_state), 3
        )[-1][1:],
        offset=Symmetry("X"),
        gaps=True,
    ),
    Call(
        latent.sgd_step,
        dict(p=FACTORS[0], q=SHARES, target=X[:, 0]),
        run=lambda **rating: np.hstack(latent.sgd_step(**rating, p_share=1, q_share=1, rate=0.1)),
        rows=Symmetry("p", "q", "target", then=reorders),
        step=True,
    ),
    Call(
        latent.MatrixFactorization,
        dict(X=X),
        SEED,
        first_column_guessed,
        rows=Symmetry("X", then=reorders, rtol=1e-2),  # likewise
        gaps=True,
        **FOLLOWS,
    ),
    Call(
        latent.seating_probabilities,
        dict(sizes=SIZES),
        dict(alpha=2),
        rows=Symmetry("sizes", then=lambda chances, order: chances[[*order, -1]]),
    ),
    Call(
        latent.partition_log_probability, dict(sizes=SIZES), dict(alpha=2), rows=Symmetry("sizes")
    ),
    Call(latent.expected_tables, {}, dict(n=50, alpha=2)),
    Call(latent.table_count_pmf, {}, dict(n=50, alpha=2)),
    Call(latent.fit_concentration, {}, dict(n=50, K=7)),
    Call(latent.expected_dishes, {}, dict(n=50, alpha=2)),
    Call(latent.seat_diners, {}, dict(alpha=2, seed=0)),
    Call(latent.serve_customers, {}, dict(alpha=2, seed=0)),
    Call(latent.feature_matrix, {}, dict(states=take(latent.serve_customers(2, seed=0), 5))),
    *map(process, [latent.draw_from_urn, latent.break_stick, latent.draw_from_stick]),
    Call(
        latent.tables_of,
        dict(X=X, labels=GROUP[:24]),
        run=lambda X, labels: latent.tables_of(X, labels).sums,
        rows=Symmetry("X", "labels"),
        units=Symmetry("X", then=scales(1)),
        step=True,
    ),
    Call(
        latent.reseating_log_weights,
        dict(X=X),
        PRIOR,
        run=lambda X, **prior: np.diff(
            latent.reseating_log_weights(X[0], tables(X), clusters(**prior), 1)
        ),
        step=True,
        **WITH_PRIOR,
    ),
    Call(
        latent.reseat_all,
        dict(X=X),
        PRIOR,
        run=lambda X, **prior: latent.reseat_all(X, GROUP[:24], clusters(**prior), 1, np.argmax),
        step=True,
        **WITH_PRIOR,
    ),
    Call(
        latent.collapsed_gibbs,
        dict(X=X[:9]),
        PRIOR | SEED,
        run=lambda X, random_state, **prior: latent.collapsed_gibbs(
            X, clusters(**prior), 1, seed=random_state
        ),
        **WITH_PRIOR,
    ),
    Call(
        latent.partition_posterior,
        dict(X=X[:4]),
        PRIOR,
        run=lambda X, **prior: np.sort(latent.partition_posterior(X, clusters(**prior), 1)[1]),
        rows=Symmetry("X"),
        **WITH_PRIOR,
    ),
    Call(
        latent.predictive_density,
        dict(X=X, labels=GROUP[:24]),
        PRIOR | dict(points=X[:2]),
        run=lambda X, labels, points, **prior: latent.predictive_density(
            points, X, labels, clusters(**prior), 1
        ),
        rows=Symmetry("X", "labels"),
        units=Symmetry("X", "points", "m", "sd", then=scales(-3)),
        offset=Symmetry("X", "points", "m"),
    ),
]

LONG, FLAT = np.arange(100_000.0)[:, None], np.eye(3, 100_000)
MANY_STATES = latent.HMM(np.full(600, 1 / 600), np.eye(600), np.ones((600, 1)))
LIMITS = {
    "KMeans distances": lambda: latent.KMeans(10_000).fit(LONG),
    "lloyd distances": lambda: next(latent.lloyd(LONG, LONG)),
    "GaussianMixture covariances": lambda: latent.GaussianMixture().fit(FLAT),
    "GaussianMixture components": lambda: latent.GaussianMixture(10_000).fit(LONG),
    "em covariances": lambda: next(latent.em(FLAT, latent.Mixture([1], FLAT[:1], FLAT[:1] + 1))),
    "BernoulliMixture classes": lambda: latent.BernoulliMixture(10**6).fit(FLAT),
    "HMM symbols": lambda: latent.CategoricalHMM().fit([0, 10**9]),
    "HMM states": lambda: latent.CategoricalHMM(10**5).fit(SYMBOLS),
    "HMM trellis": lambda: latent.viterbi(0 * LONG, MANY_STATES),
    "NMF sparse entries": lambda: latent.NMF(2).fit(sparse.eye_array(20_000)),
    "NMF parts": lambda: latent.NMF().fit(FLAT),
    "ALS rank": lambda: latent.MatrixFactorization(101).fit(X),
    "ALS matrices": lambda: latent.MatrixFactorization(100).fit(LONG),
    "diners": lambda: latent.expected_tables(10**9, 1),
    "diners of a partition": lambda: latent.partition_log_probability([10**9], 1),
    "diners to fit": lambda: latent.fit_concentration(10**9, 5),
    "table counts": lambda: latent.table_count_pmf(30_001, 1),
    "dishes": lambda: next(latent.serve_customers(1e9)),
    "partitions": lambda: latent.partition_posterior(LONG[:11], clusters(**PRIOR), 1),
}
