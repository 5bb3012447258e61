import numpy as np
from scipy import stats
from sklearn import metrics

from mlnotes import probability as p
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, reorders, scales, shifts

X, POSITIVE = COUNTS[:, 0], COUNTS[:, 1] + 1
P, Q = (X + 1) / (X + 1).sum(), POSITIVE / POSITIVE.sum()
TEXTS = dict(x=str([k**2 for k in range(300)]), y=str([k**3 for k in range(300)]))


def bits(p, q=None):
    return stats.entropy(p, q, base=2)


def normal(part, **properties):
    return Call(
        p.update_normal,
        dict(x=X),
        dict(mean=2.0, sd=3.0, noise=5.0),
        lambda x, mean, sd, noise: p.update_normal(mean, sd**2, x, noise**2)[part],
        rows=Symmetry("x"),
        **properties,
    )


CALLS = [
    Call(p.entropy, dict(p=P), oracle=bits, rows=Symmetry("p")),
    Call(p.kl_divergence, dict(p=P, q=Q), oracle=bits, rows=Symmetry("p", "q"), infinite=True),
    Call(
        p.cross_entropy,
        dict(p=P, q=Q),
        oracle=lambda p, q: bits(p) + bits(p, q),
        rows=Symmetry("p", "q"),
        infinite=True,
    ),
    Call(
        p.mutual_information,
        dict(x=X, y=GROUP),
        oracle=lambda x, y: metrics.mutual_info_score(x, y) / np.log(2),
        rows=Symmetry("x", "y"),
    ),
    Call(p.mutual_information, dict(x=COUNTS / COUNTS.sum()), rows=Symmetry("x")),
    Call(p.symmetric_uncertainty, dict(x=X, y=GROUP), rows=Symmetry("x", "y")),
    Call(p.normalized_compression_distance, {}, TEXTS),
    Call(p.update_beta, {}, dict(a=1, b=2, successes=3, failures=4)),
    Call(
        p.update_gamma,
        dict(counts=X, exposure=POSITIVE),
        dict(shape=2, rate=1.0),
        rows=Symmetry("counts", "exposure"),
        units=Symmetry("exposure", "rate", then=lambda answer, factor: answer * [1, factor]),
    ),
    normal(
        0,
        units=Symmetry("x", "mean", "sd", "noise", then=scales(1)),
        offset=Symmetry("x", "mean", then=shifts),
    ),
    normal(
        1, units=Symmetry("x", "mean", "sd", "noise", then=scales(2)), offset=Symmetry("x", "mean")
    ),
    Call(
        p.update_dirichlet,
        dict(counts=X, a=POSITIVE),
        oracle=lambda counts, a: a + counts,
        rows=Symmetry("counts", "a", then=reorders),
    ),
    Call(
        p.markov_bound,
        dict(t=POSITIVE),
        dict(mean=2.0),
        oracle=lambda t, mean: np.minimum(mean / t, 1),
        rows=Symmetry("t", then=reorders),
        units=Symmetry("t", "mean"),
    ),
    Call(
        p.chebyshev_bound,
        dict(t=POSITIVE),
        dict(sd=2.0),
        lambda t, sd: p.chebyshev_bound(sd**2, t),
        lambda t, sd: np.minimum(sd**2 / t**2, 1),
        rows=Symmetry("t", then=reorders),
        units=Symmetry("t", "sd"),
    ),
    Call(
        p.hoeffding_bound,
        dict(widths=POSITIVE),
        dict(t=50.0),
        oracle=lambda widths, t: np.exp(-2 * t**2 / np.sum(widths**2)),
        rows=Symmetry("widths"),
        units=Symmetry("widths", "t"),
    ),
    Call(
        p.union_bound,
        dict(probabilities=P / 2),
        oracle=lambda probabilities: min(probabilities.sum(), 1),
        rows=Symmetry("probabilities"),
    ),
    Call(
        p.chebyshev_sample_size,
        {},
        dict(epsilon=0.03, sd=0.5),
        lambda epsilon, sd: p.chebyshev_sample_size(epsilon, 0.05, sd**2),
        units=Symmetry("epsilon", "sd"),
    ),
    Call(
        p.hoeffding_sample_size,
        {},
        dict(epsilon=0.03, delta=0.05, width=1.0),
        units=Symmetry("epsilon", "width"),
    ),
]

LIMITS = {
    "normalized_compression_distance": lambda: p.normalized_compression_distance(
        bytes(5_000_000), b""
    ),
}
