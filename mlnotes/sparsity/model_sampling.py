"""Two Gibbs samplers for the posterior over subsets of the features.

Each starts from a draw from the prior, and yields that mask and then one a sweep, without end.
A logistic draw falls below t with probability 1 / (1 + exp(-t)), so comparing one with the log
odds of a feature decides whether it is in.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from mlnotes.core import Seed
from mlnotes.sparsity.spike_and_slab import Mask, SpikeAndSlab

__all__ = ["bernoulli_gaussian_gibbs", "collapsed_gibbs"]


def collapsed_gibbs(problem: SpikeAndSlab, seed: Seed = None) -> Iterator[Mask]:
    """Redraw each indicator in turn, with the weights and the noise integrated out.

    >>> from mlnotes.core import take
    >>> from mlnotes.sparsity import SpikeAndSlab
    >>> x = np.arange(30)
    >>> problem = SpikeAndSlab(np.c_[x, x % 2], x + x % 7)
    >>> np.mean(take(collapsed_gibbs(problem, seed=0), 200), axis=0).round()
    array([1., 0.])
    """
    rng = np.random.default_rng(seed)

    @lru_cache(maxsize=min(10_000, 10**8 // problem.d))  # the chain keeps returning to a model
    def score(mask: bytes) -> float:
        return float(problem.log_posterior(np.frombuffer(mask, dtype=bool)))

    gamma = rng.random(problem.d) < problem.inclusion
    while True:
        yield gamma.copy()
        for j, threshold in enumerate(rng.logistic(size=problem.d)):
            gamma[j] = True
            with_j = score(gamma.tobytes())
            gamma[j] = False
            gamma[j] = threshold < with_j - score(gamma.tobytes())


def bernoulli_gaussian_gibbs(problem: SpikeAndSlab, seed: Seed = None) -> Iterator[Mask]:
    """Draw the noise and all the weights, then each indicator given them.

    >>> from mlnotes.core import take
    >>> from mlnotes.sparsity import SpikeAndSlab
    >>> x = np.arange(30)
    >>> problem = SpikeAndSlab(np.c_[x, x % 2], x + x % 7)
    >>> np.mean(take(bernoulli_gaussian_gibbs(problem, seed=0), 200), axis=0).round()
    array([1., 0.])
    """
    rng = np.random.default_rng(seed)
    X, y = problem.table[:, :-1], problem.table[:, -1]
    gamma = rng.random(problem.d) < problem.inclusion
    while True:
        yield gamma.copy()
        R = problem.factor(gamma, ridge=1 / problem.slab**2)
        R *= np.sign(R.diagonal())[:, None]  # QR leaves these signs to the order of the data
        sigma = R[-1, -1] / np.sqrt(rng.chisquare(problem.n - 1))
        noise = sigma * rng.standard_normal(problem.d)
        w = problem.slab * noise  # a masked weight follows its prior
        w[gamma] = np.linalg.solve(R[:-1, :-1], R[:-1, -1] + noise[gamma])

        residual = y - X @ (gamma * w)
        for j, threshold in enumerate(rng.logistic(size=problem.d)):
            effect = w[j] * X[:, j]
            without_j = residual + effect if gamma[j] else residual
            gain = effect @ (without_j - effect / 2) / sigma**2
            gamma[j] = threshold < gain - problem.price
            residual = without_j - effect if gamma[j] else without_j
