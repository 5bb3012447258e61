"""Training a network by stochastic gradient descent, with Adam's step sizes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.classification.backpropagation import backpropagate
from mlnotes.classification.network import Network, check_examples, network_loss
from mlnotes.core import Seed, check_count, check_number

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
) -> Iterator[TrainingState]:
    """Yield the start, and then the network after each pass through the data, without end.

    X, Y and the penalty `alpha` are as for `network_loss`, and `rate` is the learning rate.

    >>> from mlnotes.classification import Network
    >>> run = train_network(Network.random([1, 1], "tanh", 0), [[-1], [1]], [0, 1])
    >>> next(run).loss > next(run).loss
    True
    """
    X, Y = check_examples(network, X, Y)
    rate = check_number(rate, "The learning rate", above=0, at_most=1000)
    n, size = len(X), check_count(batch_size, "batch_size", at_least=1)
    rng = np.random.default_rng(random_state)
    theta = network.flatten()
    m, v, t = np.zeros_like(theta), np.zeros_like(theta), 0
    while True:
        yield TrainingState(network, network_loss(network, X, Y, alpha))
        # Batches of nearly equal size: a small remainder would make one very noisy step.
        for batch in np.array_split(rng.permutation(n), -(-n // size)):
            share = alpha * len(batch) / n  # of the penalty
            gradient = backpropagate(network, X[batch], Y[batch], share).flatten()
            m = BETA_1 * m + (1 - BETA_1) * gradient
            v = BETA_2 * v + (1 - BETA_2) * gradient**2
            t += 1
            warm_up = (1 - BETA_2**t) ** 0.5 / (1 - BETA_1**t)  # m and v began at 0
            theta = theta - rate * warm_up * m / (np.sqrt(v) + GUARD)
            network = network.unflatten(theta)
