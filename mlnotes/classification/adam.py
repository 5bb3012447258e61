"""Training a network by stochastic gradient descent, with Adam's step sizes."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.classification.backpropagation import backpropagate
from mlnotes.classification.network import Network, check_examples, loss_over, widest_layer
from mlnotes.core import Floats, Seed, check_count, check_number
from mlnotes.core.blocks import blocks

__all__ = ["TrainingState", "train_network"]

BETA_1, BETA_2 = 0.9, 0.999  # how much of the old average each step keeps
GUARD = 1e-8  # against 0 / 0 where a gradient vanishes


class TrainingState(NamedTuple):
    network: Network
    loss: float  # on all the data, with the penalty


def train_network(
    network: Network,
    X: ArrayLike,
    Y: ArrayLike,
    alpha: float = 0,
    rate: float = 0.01,
    batch_size: int = 200,
    random_state: Seed = None,
    *,
    prepare: Callable[[Floats], Floats] = np.asarray,
) -> Iterator[TrainingState]:
    """Yield the start, and then the network after each pass through the data, without end.

    X, Y and the penalty `alpha` are as for `network_loss`, and `rate` is the learning rate. The
    network sees the rows of X after `prepare`, a batch at a time, which spares a rescaled copy.

    >>> from mlnotes.classification import Network
    >>> run = train_network(Network.random([1, 1], "tanh", 0), [[-1], [1]], [0, 1])
    >>> next(run).loss > next(run).loss
    True
    """
    X, Y = map(np.ascontiguousarray, check_examples(network, X, Y))
    rate = check_number(rate, "The learning rate", above=0, at_most=1000)
    n, size = len(X), check_count(batch_size, "batch_size", at_least=1)
    alpha, rng = check_number(alpha, "alpha", at_least=0), np.random.default_rng(random_state)
    pieces, steps = blocks(n, widest_layer(network), at_least=64), -(-n // size)
    theta = network.flatten()
    m, v, t = np.zeros_like(theta), np.zeros_like(theta), 0
    # Batches of nearly equal size: a small remainder would make one very noisy step.
    ends = [step * (n // steps) + min(step, n % steps) for step in range(steps + 1)]
    while True:
        everything = ((prepare(X[rows]), Y[rows]) for rows in pieces)
        yield TrainingState(network, loss_over(network, everything, alpha))
        order = rng.permutation(n)
        for start, stop in pairwise(ends):
            batch, share = order[start:stop], alpha * (stop - start) / n  # of the penalty
            inputs, targets = prepare(X.take(batch, axis=0)), Y.take(batch, axis=0)
            gradient = backpropagate(network, inputs, targets, share).flatten()
            m = BETA_1 * m + (1 - BETA_1) * gradient
            v = BETA_2 * v + (1 - BETA_2) * gradient**2
            t += 1
            warm_up = (1 - BETA_2**t) ** 0.5 / (1 - BETA_1**t)  # m and v began at 0
            theta = theta - rate * warm_up * m / (np.sqrt(v) + GUARD)
            network = network.unflatten(theta)
