"""The perceptron as a scikit-learn estimator."""

import warnings
from collections.abc import Callable, Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning

from mlnotes.classification.linear_classifier import LinearClassifier, winners
from mlnotes.classification.mistake_driven import PerceptronState, multiclass_rule, perceptron_rule
from mlnotes.classification.preparation import Units, count_classes, labelled
from mlnotes.core import Floats, Seed, check_count
from mlnotes.core.blocks import blocks

__all__ = ["Perceptron"]

CUSHION = 1e-3  # on standardized features, so that rounding never passes a tie as a success


class Perceptron(LinearClassifier):
    """A linear classifier that learns from its mistakes until it makes none.

    Parameters and attributes mean what they do in scikit-learn, with these differences.

    - It learns on standardized features, and reports `coef_` in the units of X. With
      `standardize=False` and `shuffle=False` it takes scikit-learn's steps for two classes.
    - `shuffle` orders the rows once, not before each pass.
    - More than two classes are learned jointly, not each against the rest.
    - It gives up after `max_iter` passes, or `patience` mistakes without a better fit. It then
      warns. At the end of each pass it tries the latest weights and the mean of that pass's
      weights, and it keeps whichever of all these had the fewest errors.

    >>> model = Perceptron().fit([[1], [2], [3]], ["low", "middle", "high"])
    >>> model.predict([[0], [2], [9]]).tolist()
    ['low', 'middle', 'high']
    """

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        standardize: bool = True,
        max_iter: int = 10_000,
        patience: int = 20_000,
        shuffle: bool = True,
        random_state: Seed = 0,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.max_iter = max_iter
        self.patience = patience
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, self.classes_, labels = labelled(self, X, y)
        n, d = X.shape
        units = Units.standard(X, self.fit_intercept) if self.standardize else Units()
        order = np.random.default_rng(self.random_state).permutation(n) if self.shuffle else None
        Z = np.empty((n, d + 1))  # the only copy of X
        Z[:, d] = self.fit_intercept
        for rows in blocks(n, d):
            part = X[rows] if order is None else X.take(order[rows], axis=0)
            Z[rows, :d] = units.measure(part) if self.standardize else part
        labels = labels if order is None else labels[order]

        cushion = CUSHION if self.standardize else 0
        if two := count_classes(self.classes_) == 2:
            # The rule only ever uses y x, so turning the negative rows round spares it a copy.
            signs = 2.0 * labels - 1
            Z *= signs[:, None]
            states = perceptron_rule(Z, np.broadcast_to(1.0, n), cushion)
        else:
            states = multiclass_rule(Z, labels, cushion)

        def errors(w: Floats) -> int:
            return int(np.count_nonzero(winners(signs * Z.dot(w) if two else Z @ w.T) != labels))

        W = np.atleast_2d(self._drain(states, errors, n))
        self.coef_, self.intercept_ = units.restore(W[:, :d], W[:, d])
        if not self.converged_:
            warnings.warn(
                f"The perceptron was still making mistakes after {self.n_iter_} passes. Either "
                "the classes are not linearly separable, or the margin is thin and max_iter and "
                "patience must be larger.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def _drain(
        self, states: Iterator[PerceptronState], errors: Callable[[Floats], int], n: int
    ) -> Floats:
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        patience = check_count(self.patience, "patience", at_least=1)
        w = pocket = next(states).w
        fewest, found_at, passes, mistakes = n + 1, 0, 1, 0
        total, terms = np.zeros(w.shape), 0  # of this pass's weights
        for state in states:
            if state.seen > passes * n:  # so w is how the last pass ended
                # The rows keep their order, so one bad label near the end can spoil every such w.
                for candidate in (w, total / terms):
                    if (count := errors(candidate)) < fewest:
                        pocket, fewest, found_at = candidate, count, mistakes
                if passes == max_iter or mistakes - found_at >= patience:
                    self.converged_, self.n_iter_, self.n_mistakes_ = False, passes, mistakes
                    return pocket
                passes, total, terms = passes + 1, np.zeros(w.shape), 0
            w, mistakes, terms = state.w, mistakes + 1, terms + 1
            total += w
        self.converged_, self.n_iter_, self.n_mistakes_ = True, passes, mistakes
        return w
