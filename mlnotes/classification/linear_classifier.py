"""What the perceptron and logistic regression share: classifying by the scores Wx + b."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats, Ints
from mlnotes.core.estimator_input import validate_data


class LinearClassifier(ClassifierMixin, BaseEstimator):
    """Predicts the class with the highest score, once a subclass has found W and b."""

    classes_: NDArray
    coef_: Floats  # (K, d), or (1, d) for two classes
    intercept_: Floats

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score of each class, (n, K), or of the second of two classes, (n,)."""
        check_is_fitted(self, "coef_")
        features = validate_data(self, X, reset=False, dtype=np.float64)
        scores = features @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.coef_) == 1 else scores

    def predict(self, X: ArrayLike) -> NDArray:
        best = winners(self.decision_function(X))
        return self.classes_[best]


def winners(scores: Floats) -> Ints:
    """The number of the winning class in each row. Ties go to the first."""
    return (scores > 0).astype(np.intp) if scores.ndim == 1 else scores.argmax(axis=1)
