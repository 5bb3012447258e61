"""The gradient of a network's loss, by the chain rule from the output backwards."""

import numpy as np
from numpy.typing import ArrayLike

from mlnotes.classification.network import (
    ACTIVATIONS,
    Network,
    check_examples,
    forward_pass,
    output_probabilities,
)
from mlnotes.core import Floats, check_number

__all__ = ["backpropagate", "backward_pass"]


def backward_pass(network: Network, a: list[Floats], delta: Floats) -> list[Floats]:
    """The δ of every layer, first to last, from the last one's.

    >>> from mlnotes.classification import Network
    >>> chain = Network([[[1]], [[3]]], [[0], [0]], "identity")
    >>> backward_pass(chain, [np.ones((1, 1))] * 2, np.array([[2.0]]))
    [array([[6.]]), array([[2.]])]
    """
    slope = ACTIVATIONS[network.activation].slope
    deltas = [delta]
    for layer in range(len(a) - 1, 0, -1):
        delta = np.dot(delta, network.weights[layer]) * slope(a[layer])
        deltas.append(delta)
    return deltas[::-1]


def backpropagate(network: Network, X: ArrayLike, Y: ArrayLike, alpha: float = 0) -> Network:
    """The gradient of `network_loss`, laid out like the network.

    >>> from mlnotes.classification import Network
    >>> backpropagate(Network([[[0]]], [[0]]), X=[[4]], Y=[1]).flatten()
    array([-2. , -0.5])
    """
    X, Y = check_examples(network, X, Y)
    n, alpha = len(X), check_number(alpha, "alpha", at_least=0)
    a, z = forward_pass(network, X)
    # Every δ is linear in the last one, so dividing that by n turns each sum into a mean.
    deltas = backward_pass(network, a, (output_probabilities(z) - Y) / n)
    dW = [
        delta.T @ inputs + np.multiply(alpha / n, W)
        for delta, inputs, W in zip(deltas, a, network.weights, strict=True)
    ]
    db = [np.ones(n) @ delta for delta in deltas]  # each sums δ over the examples
    return Network(dW, db, network.activation)
