"""A feedforward network as a scikit-learn classifier."""

import math
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import entr
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.classification.adam import TrainingState, train_network
from mlnotes.classification.conditioning import Compression, faint_signals
from mlnotes.classification.network import Network, forward_pass, output_probabilities
from mlnotes.classification.preparation import Units, count_classes, labelled
from mlnotes.core import Floats, Seed, check_count, check_number
from mlnotes.core.estimator_input import validate_data

__all__ = ["MLPClassifier"]

WAIT_EPOCHS, WAIT_STEPS = 10, 100  # on small data ten epochs are too few to cross a plateau
MOST_TO_COPY = 100_000  # values; a larger X is standardized a batch at a time


class MLPClassifier(ClassifierMixin, BaseEstimator):
    """A multi-layer perceptron, trained on the cross-entropy by backpropagation and Adam.

    Parameters and attributes mean what they do in scikit-learn, with these differences.

    - It learns on standardized features, whose weights are the ones that `alpha` penalizes.
      `coefs_` and `intercepts_` are in the units of X.
    - A column whose standard deviation is over ten times its usual distance from the median first
      goes through asinh, which acts like a logarithm far out. That suits outliers and long tails.
      If over a tenth of its values are far out, as in a distant cluster, the plain column is kept
      too. `compression_.columns` lists any such columns, and `coefs_` then acts on
      `compression_.apply(X)`.
    - If the classes differ along a direction in which the features hardly vary, such as the gap
      between two nearly equal columns, that direction is standardized too.
    - `alpha` is divided by the number of rows, not by the size of a batch.
    - The defaults have a higher rate and allow many more epochs.
    - It stops once the lowest loss has gained no more than `tol` times the loss of ignoring X
      over 10 epochs, or 100 steps if that is longer. It keeps the epoch with the lowest loss, and
      warns if that does no better than ignoring X.

    It looks at such a gap alone and times one other feature, so it can miss a subtler pattern.
    The limits are ten million weights, 50,000 units in a layer and 1,000 classes.

    >>> corners, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], ["same", "differ", "differ", "same"]
    >>> MLPClassifier(random_state=0).fit(corners, xor).predict(corners).tolist() == xor
    True
    """

    def __init__(
        self,
        hidden_layer_sizes: Sequence[int] | int = (100,),
        activation: str = "relu",
        *,
        alpha: float = 1e-4,
        batch_size: int = 200,
        learning_rate_init: float = 0.01,
        max_iter: int = 10_000,
        tol: float = 1e-3,
        random_state: Seed = None,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.activation = activation
        self.alpha = alpha
        self.batch_size = batch_size
        self.learning_rate_init = learning_rate_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, labels = labelled(self, X, y)
        K = count_classes(self.classes_)
        Y = labels[:, None] == (np.arange(K) if K > 2 else [1])
        self.compression_ = Compression.needed_for(X)
        X = self.compression_.apply(X)
        (n, d), rng = X.shape, np.random.default_rng(self.random_state)
        sizes = [d, *np.ravel(self.hidden_layer_sizes), Y.shape[1]]
        start = Network.random(sizes, self.activation, rng)
        batch_size = check_count(self.batch_size, "batch_size", at_least=1)

        units = Units.standard(X)
        V, spread = faint_signals(X, labels, units)

        def stretch(rows: Floats) -> Floats:
            return rows + rows @ V * (1 / spread - 1) @ V.T if V.size else rows

        def standardize(rows: Floats) -> Floats:
            return stretch(units.measure(rows))

        options = self.alpha, self.learning_rate_init, batch_size, rng
        if X.size <= MOST_TO_COPY:
            states = train_network(start, standardize(X), Y, *options)
        else:
            states = train_network(start, X, Y, *options, prepare=standardize)
        baseline = float(entr(np.bincount(labels) / n).sum())  # the least loss without X
        wait = max(WAIT_EPOCHS, math.ceil(WAIT_STEPS / math.ceil(n / batch_size)))
        (weights, biases, _), self.loss_ = self._drain(states, wait, baseline)

        W, b = units.restore(stretch(weights[0]), biases[0])  # the stretch is symmetric
        self.network_ = Network([W, *weights[1:]], [b, *biases[1:]], self.activation)
        self.coefs_ = [W.T for W in self.network_.weights]
        self.intercepts_ = list(self.network_.biases)
        if not self.converged_:
            message = f"The loss had not settled in {self.n_iter_} epochs. Raise max_iter or tol."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        elif self.loss_ > 0.99 * baseline:
            message = (
                "The network does hardly better than ignoring X. If X does predict y, try more "
                "hidden units, fewer layers, or a smaller alpha or learning_rate_init."
            )
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The probability of each class, (n, K)."""
        check_is_fitted(self, "network_")
        features = validate_data(self, X, reset=False, dtype=np.float64)
        _, z = forward_pass(self.network_, self.compression_.apply(features))
        if z.shape[1] == 1:  # a sigmoid is a softmax whose first score is 0
            z = np.column_stack([np.zeros(len(z)), z])
        return output_probabilities(z)

    def predict(self, X: ArrayLike) -> NDArray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _drain(self, states: Iterator[TrainingState], wait: int, baseline: float) -> TrainingState:
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        least_gain = check_number(self.tol, "tol", at_least=0) * baseline
        best = next(states)
        lowest = [best.loss]
        self.loss_curve_: list[float] = []
        for state in islice(states, max_iter):
            best = state if state.loss < best.loss else best
            lowest.append(best.loss)
            self.loss_curve_.append(state.loss)
            self.converged_ = len(lowest) > wait and lowest[-1 - wait] - best.loss <= least_gain
            if self.converged_:
                break
        self.n_iter_ = len(self.loss_curve_)
        return best
