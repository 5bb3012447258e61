import numpy as np
import pandas as pd
from scipy.special import log_softmax

from mlnotes import bayes
from mlnotes.core import take
from tests.awkward.call import COUNTS, GROUP, Call, Symmetry, fitting, reorders, scales, shifts

_rng = np.random.default_rng(0)
BITS, CHAINS = 1.0 * (_rng.random(60) < 0.3), _rng.poisson(20, (4, 60)).astype(float)
MEANS, VARIANCES = bayes.class_moments(COUNTS, GROUP, 3)
CHANCES = np.array([[0.5, 0.5], [0.8, 0.2]])


def last_belief(x, prior, chances):
    *_, last = bayes.update_beliefs(prior, chances, x)
    return last.posterior


def walk(start, random_state):
    def log_target(x):
        return -np.sum(x**2) / 200

    chain = bayes.metropolis_hastings(log_target, start, bayes.RandomWalk(2), random_state)
    return [move.x for move in take(chain, 10)]


def sweep(start, random_state):
    conditionals = [lambda x, rng: rng.normal(x.mean() / 2)] * 3
    return bayes.gibbs(conditionals, start, random_state)


def family_counts(a, b):
    table = pd.DataFrame({"a": pd.Series(a), "b": pd.Series(b)})
    return bayes.family_counts(table, {"a": [], "b": ["a"]})


CALLS = [
    fitting(
        bayes.GaussianNB(),
        rows=Symmetry("X", "y", then=reorders),
        units=Symmetry("X"),
        offset=Symmetry("X"),
    ),
    Call(
        bayes.class_moments,
        dict(X=COUNTS, labels=GROUP),
        run=lambda X, labels: bayes.class_moments(X, labels, 3)[0],
        rows=Symmetry("X", "labels"),
        units=Symmetry("X", then=scales(1)),
        offset=Symmetry("X", then=shifts),
        step=True,
    ),
    Call(
        bayes.class_moments,
        dict(X=COUNTS, labels=GROUP),
        run=lambda X, labels: bayes.class_moments(X, labels, 3)[1],
        units=Symmetry("X", then=scales(2)),
        offset=Symmetry("X"),
        step=True,
    ),
    Call(
        bayes.naive_log_joint,
        dict(X=COUNTS),
        dict(priors=np.full(3, 1 / 3), means=MEANS, variances=VARIANCES),
        rows=Symmetry("X", then=reorders),
        offset=Symmetry("X", "means"),
        step=True,
    ),
    Call(
        bayes.bayes_rule,
        dict(log_joint=COUNTS),
        run=lambda log_joint: bayes.bayes_rule(log_joint)[0],
        oracle=lambda log_joint: log_softmax(log_joint, axis=-1),
        rows=Symmetry("log_joint", then=reorders),
        offset=Symmetry("log_joint"),
    ),
    Call(
        bayes.update_beliefs,
        dict(x=BITS, prior=np.array([0.9, 0.1]), chances=CHANCES),
        run=last_belief,
        rows=Symmetry("x"),
    ),
    Call(bayes.context_counts, dict(bits=BITS), dict(order=2)),
    Call(bayes.two_part_code, dict(bits=BITS), dict(order=0), rows=Symmetry("bits")),
    Call(
        bayes.family_counts,
        dict(a=BITS, b=GROUP),
        run=family_counts,
        rows=Symmetry("a", "b"),
        units=Symmetry("a"),
        offset=Symmetry("a"),
    ),
    Call(
        bayes.conditional_table,
        dict(counts=COUNTS),
        dict(alpha=0.5),
        rows=Symmetry("counts", then=reorders),
        units=Symmetry("counts", "alpha"),
    ),
    Call(bayes.metropolis_hastings, dict(start=COUNTS[0]), dict(random_state=0), walk),
    Call(bayes.gibbs, dict(start=COUNTS[0]), dict(random_state=0), sweep),
    *(
        Call(
            diagnostic,
            dict(chains=CHAINS),
            rows=Symmetry("chains"),
            units=Symmetry("chains", rtol=rtol),
            offset=Symmetry("chains", rtol=rtol),
            infinite=diagnostic is bayes.r_hat,
        )
        # R-hat ranks distances from the median, and rounding splits ties between its two sides.
        for diagnostic, rtol in [(bayes.effective_sample_size, 1e-6), (bayes.r_hat, 1e-3)]
    ),
]

SWITCHES = pd.DataFrame(np.eye(40))
LIMITS = {
    "family_counts": lambda: bayes.family_counts(
        SWITCHES, {j: range(j) for j in range(39, -1, -1)}
    ),
    "two_part_code": lambda: bayes.two_part_code(BITS, order=40),
}
