"""A feedforward network: its parameters, its forward pass and its loss."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from mlnotes.core import Floats, Seed, check_count, check_floats, check_number, check_same_order
from mlnotes.core.blocks import blocks

__all__ = ["Network", "forward_pass", "network_loss", "output_probabilities"]

MOST_WEIGHTS = 10_000_000
MOST_UNITS = 50_000  # in a layer, since a batch keeps an activation for each row and unit


class Activation(NamedTuple):
    g: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]  # g'(z), as a function of a = g(z)


ACTIVATIONS = {
    "logistic": Activation(expit, lambda a: a * (1 - a)),
    "tanh": Activation(np.tanh, lambda a: 1 - a**2),
    "relu": Activation(lambda z: np.maximum(z, 0), lambda a: (a > 0).astype(float)),
    "identity": Activation(lambda z: z, np.ones_like),
}


class Network(NamedTuple):
    """The parameters of a feedforward network. `Network.random` makes a start for training.

    >>> Network.random([2, 4, 1], "tanh", random_state=0).flatten().size
    17
    """

    weights: Sequence[Floats]  # for each layer, (units, units of the layer before)
    biases: Sequence[Floats]  # for each layer, (units,)
    activation: str = "logistic"  # of the hidden layers

    @classmethod
    def random(cls, sizes: Sequence[int], activation: str, random_state: Seed = None) -> Self:
        """Zero biases, and normal weights of variance 2 / (units before + units after)."""
        if activation not in ACTIVATIONS:
            raise ValueError(f"activation must be one of {list(ACTIVATIONS)}, not {activation!r}.")
        layers = list(pairwise(check_count(m, "A layer's size", at_least=1) for m in sizes))
        if not 0 < sum(before * after for before, after in layers) <= MOST_WEIGHTS:
            raise ValueError(f"A network must have from 1 to {MOST_WEIGHTS:,} weights.")
        if max(sizes[1:]) > MOST_UNITS:
            raise ValueError(f"A layer may have at most {MOST_UNITS:,} units.")
        rng = np.random.default_rng(random_state)
        weights = [rng.normal(0, np.sqrt(2 / (m + k)), (k, m)) for m, k in layers]
        return cls(weights, [np.zeros(k) for _, k in layers], activation)

    def flatten(self) -> Floats:
        """All the weights and then all the biases, as one vector θ."""
        return np.concatenate([*self.weights, *self.biases], axis=None, dtype=float)

    def unflatten(self, theta: Floats) -> Self:
        """A network of this shape whose parameters are θ."""
        parts, start, L = [], 0, len(self.weights)
        for old in map(np.asarray, (*self.weights, *self.biases)):
            parts.append(theta[start : start + old.size].reshape(old.shape))
            start += old.size
        if start != len(theta):
            raise ValueError(f"theta must hold {start} parameters, not {len(theta)}.")
        return type(self)(parts[:L], parts[L:], self.activation)


def forward_pass(network: Network, X: ArrayLike) -> tuple[list[Floats], Floats]:
    """The input to each layer and the last layer's scores, with a row for each example.

    >>> chain = Network(weights=[[[1]], [[1]]], biases=[[0], [0]])
    >>> output_probabilities(forward_pass(chain, [[1]])[1]).round(3)
    array([[0.675]])
    """
    g = ACTIVATIONS[network.activation].g
    *hidden, (W_last, b_last) = zip(network.weights, network.biases, strict=True)
    a = [_check_inputs(network, X)]
    for W, b in hidden:
        a.append(g(a[-1] @ np.transpose(W) + b))
    return a, a[-1] @ np.transpose(W_last) + b_last


def output_probabilities(z: Floats) -> Floats:
    """The sigmoid of a single column of scores, or the softmax of several.

    >>> output_probabilities(np.log([[1.0, 3.0]])).round(9)
    array([[0.25, 0.75]])
    """
    if z.shape[1] == 1:
        return expit(z)
    odds = np.exp(_below_top(z))
    return odds / odds.sum(axis=1, keepdims=True)


def _below_top(z: Floats) -> Floats:
    """The scores less the greatest in their row, so that no exponential overflows."""
    z = np.asfortranarray(z)  # NumPy is slow along short rows, unless it can do them all at once
    return z - z.max(axis=1, keepdims=True)


def network_loss(network: Network, X: ArrayLike, Y: ArrayLike, alpha: float = 0) -> float:
    """The mean cross-entropy, plus alpha / 2n times the sum of the squared weights.

    For one output Y holds 0 or 1. For K outputs each row of Y marks its class with a 1.

    >>> from mlnotes.classification import Network
    >>> round(network_loss(Network([[[0]]], [[0]]), X=[[4]], Y=[1]), 3)  # log 2
    0.693
    """
    X, Y = check_examples(network, X, Y)
    batches = ((X[rows], Y[rows]) for rows in blocks(len(X), widest_layer(network), at_least=64))
    return loss_over(network, batches, check_number(alpha, "alpha", at_least=0))


def widest_layer(network: Network) -> int:
    return max(len(network.weights[0][0]), *map(len, network.biases))


def loss_over(network: Network, batches: Iterable[tuple[Floats, Floats]], alpha: float) -> float:
    """`network_loss` for checked examples in batches, so as not to keep every row's activations."""
    total, n = alpha / 2 * sum(np.vdot(W, W) for W in network.weights), 0
    for X, Y in batches:
        total, n = total + _cross_entropy(forward_pass(network, X)[1], Y), n + len(X)
    return float(total / n)


def _cross_entropy(z: Floats, Y: Floats) -> float:
    """Summed over the rows. It uses scores, as a probability that rounds to 0 has no logarithm."""
    if z.shape[1] == 1:
        return float((np.logaddexp(0, z) - Y * z).sum())
    z = _below_top(z)
    return float(np.vdot(Y, np.log(np.exp(z).sum(axis=1, keepdims=True)) - z))


def _check_inputs(network: Network, X: ArrayLike) -> Floats:
    X, d = check_floats(X, "X", ndim=2), len(network.weights[0][0])
    if X.shape[1] != d:
        raise ValueError(f"The network has {d} input(s), but X has {X.shape[1]} column(s).")
    return X


def check_examples(network: Network, X: ArrayLike, Y: ArrayLike) -> tuple[Floats, Floats]:
    check_same_order(X, Y)
    X, Y = _check_inputs(network, X), check_floats(Y, "Y")
    Y = Y[:, None] if Y.ndim == 1 else Y
    shape = len(X), len(network.biases[-1])
    if Y.shape != shape:
        raise ValueError(f"Y must have the shape {shape} of the outputs, not {Y.shape}.")
    adds_up = shape[1] == 1 or np.abs(Y.dot(np.ones(shape[1])) - 1).max() <= 1e-6
    if not (adds_up and Y.item(Y.argmin()) >= 0 and Y.item(Y.argmax()) <= 1):
        raise ValueError("Y must lie between 0 and 1, in rows that sum to 1 for several outputs.")
    return X, Y
