"""Kernel machines: linear models on the features κ(x, μ₁), ..., κ(x, μ_K)."""

import warnings
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, log_expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.classification import LogisticRegression
from mlnotes.classification.preparation import labelled
from mlnotes.core import Floats, centre, check_count, check_floats, check_number
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.choice import Gamma, KernelFunction, make_kernel
from mlnotes.kernels.distances import wild_rows, without_wild_rows
from mlnotes.kernels.sparse_logistic import l1_logistic
from mlnotes.regression.linear_model import check_data
from mlnotes.sparsity import Lasso, Ridge

__all__ = ["KernelMachineClassifier", "KernelMachineRegressor"]

MOST_FEATURES = 2000  # in one fit
MOST_ENTRIES = 15_000_000  # 120 MB, of which the solvers hold a few copies
NEWTON_LIMITS = 1000, 10_000_000  # the same two for the L2 classifier, which holds more copies
BATCH = 300  # candidates that an L1 fit takes on at once
MOST_ROUNDS = 100


class KernelMachine(BaseEstimator, ABC):
    """Chooses the centroids and makes the features. A subclass fits the linear model."""

    def __init__(
        self,
        centroids: ArrayLike = 100,
        *,
        kernel: str | KernelFunction = "rbf",
        gamma: Gamma = "scale",
        penalty: str = "l2",
        alpha: float = 1e-4,
        random_state: int | None = 0,
    ) -> None:
        self.centroids = centroids
        self.kernel = kernel
        self.gamma = gamma
        self.penalty = penalty
        self.alpha = alpha
        self.random_state = random_state

    @abstractmethod
    def _solve(self, Phi: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        """Weights (outputs, K) and intercepts (outputs,) for these features."""

    @abstractmethod
    def _residuals(self, scores: Floats, y: NDArray[Any]) -> Floats:
        """Minus the slope of each observation's loss in its scores, (n, outputs)."""

    def _fit(self, X: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        if self.penalty not in ("l1", "l2"):
            raise ValueError(f"penalty must be 'l1' or 'l2', not {self.penalty!r}.")
        if self.kernel != "rbf" and not callable(self.kernel):
            raise ValueError(f"kernel must be 'rbf' or a function, not {self.kernel!r}.")
        check_number(self.alpha, "alpha", above=0)
        bulk = centre(without_wild_rows(X))[1] if self.gamma == "scale" else X
        self.kernel_ = make_kernel(self.kernel, bulk, gamma=self.gamma)
        candidates = self._candidates(X)
        if self.penalty == "l1":
            return self._fit_few(X, y, candidates)
        self.centroids_ = candidates
        return self._solve(self._features(X, candidates), y)

    def _candidates(self, X: Floats) -> Floats:
        if not isinstance(self.centroids, str | Real):
            given = check_floats(self.centroids, "centroids", ndim=2)
            if given.shape[1] != X.shape[1]:
                raise ValueError(f"centroids must have {X.shape[1]} columns, as X has.")
            names = list(getattr(self, "feature_names_in_", []))
            if names and list(getattr(self.centroids, "columns", names)) != names:
                raise ValueError("centroids and X must have the same columns in the same order.")
            return given.copy()
        if isinstance(self.centroids, str):
            if self.centroids != "all":
                raise ValueError("centroids must be a count, 'all' or a table of points.")
            return np.unique(X, axis=0)
        return self._place(X, check_count(self.centroids, "centroids", at_least=1))

    def _place(self, X: Floats, K: int) -> Floats:
        """At most K centroids. Wild rows are clustered apart, or they would blur all the rest."""
        distinct = np.unique(X, axis=0)
        if len(distinct) <= K:
            return distinct
        _check_size(len(X), K)
        if (wild := wild_rows(X)).any():
            far = self._place(X[wild], K // 10 + 1) if K > 1 else X[:0]
            return np.vstack([self._place(X[~wild], K - len(far)), far])
        return KMeans(K, random_state=self.random_state).fit(X).cluster_centers_

    def _features(self, X: Floats, centroids: Floats) -> Floats:
        _check_size(len(X), len(centroids))
        return self.kernel_(X, centroids)

    def _fit_few(self, X: Floats, y: NDArray[Any], candidates: Floats) -> tuple[Floats, Floats]:
        """Fit a batch, keep its survivors, and add candidates whose pull exceeds alpha."""
        kept, entering = np.arange(0), np.arange(len(candidates))
        for _ in range(MOST_ROUNDS):
            # Neighbours pull alike, so take an even sample and not the strongest.
            tried = np.union1d(kept, entering[:: (len(entering) - 1) // BATCH + 1])
            Phi = self._features(X, candidates[tried])
            W, b = self._solve(Phi, y)
            residuals = self._residuals(Phi @ W.T + b, y)
            residuals -= residuals.mean(axis=0)
            kept, W = tried[W.any(axis=0)], W[:, W.any(axis=0)]
            pulls, done = np.zeros((len(candidates), len(b))), 0
            for block in self.kernel_.blocks(X, candidates):
                pulls += block.T @ residuals[done : done + len(block)] / len(X)
                done += len(block)
            strongest = np.abs(pulls).max(axis=1)
            # Those just tried are optimal, so their pulls show how much rounding to allow.
            entering = np.flatnonzero(strongest > max(self.alpha, strongest[tried].max()) * 1.0001)
            if not len(entering):
                break
        else:
            message = f"The centroids have not settled after {MOST_ROUNDS} rounds. Raise alpha."
            warnings.warn(message, ConvergenceWarning, stacklevel=4)
        self.centroids_ = candidates[kept]
        return W, b

    def _scores(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "coef_")
        data = validate_data(self, X, dtype=np.float64, reset=False)
        return self.kernel_.times(data, self.centroids_, self.coef_.T) + self.intercept_


class KernelMachineRegressor(RegressorMixin, KernelMachine):
    """Minimizes ‖y - Φw - b‖² / 2n plus alpha ‖w‖² / 2 (`penalty="l2"`) or alpha ‖w‖₁ ("l1").

    `centroids` is the most to place by k-means, "all" for every distinct row, or a table of points.
    `kernel` is "rbf", or any function from two tables to their matrix: it need not be Mercer.
    `gamma="scale"` is 1 over the sum of the features' variances, without any wild rows.
    `centroids_` holds the centroids that `coef_` weighs, which under "l1" are the survivors alone.

    A fit holds at most 2,000 centroids and 15 million entries of Φ. Under "l1" that counts only the
    survivors and 300 more, and the rest are checked in passes, until no pull is 0.01% over alpha.

    >>> model = KernelMachineRegressor("all", gamma=50, penalty="l1", alpha=0.1875)
    >>> model.fit([[0], [1], [2], [3]], [0, 0, 4, 0]).centroids_, model.coef_.round(3)
    (array([[2.]]), array([3.]))
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, response = check_data(*validate_data(self, X, y, skip_check_array=True))
        mean, response = centre(response)
        W, b = self._fit(data, response)
        self.coef_, self.intercept_ = W[0], float(b[0] + mean)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        return self._scores(X)

    def _solve(self, Phi: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        model = Lasso(self.alpha) if self.penalty == "l1" else Ridge(len(y) * self.alpha)
        model.fit(Phi, y)
        return model.coef_[None], np.array([model.intercept_])

    def _residuals(self, scores: Floats, y: NDArray[Any]) -> Floats:
        return y[:, None] - scores


class KernelMachineClassifier(ClassifierMixin, KernelMachine):
    """`KernelMachineRegressor`'s parameters, with the mean log loss for its error.

    With more than two classes, "l2" fits a softmax. "l1" fits each class against the rest, and
    scales their probabilities to add up to 1. "l1" has the regressor's limits. "l2" takes at most
    1,000 centroids, 10 million entries of Φ, and 3,000 for centroids times (classes - 1).

    >>> X, y = [[0, 0], [1, 1], [0, 1], [1, 0]], ["same", "same", "unlike", "unlike"]
    >>> KernelMachineClassifier().fit(X, y).predict([[0.9, 0.8], [0.1, 0.9]]).tolist()
    ['same', 'unlike']
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        data, self.classes_, labels = labelled(self, X, y)
        self.coef_, self.intercept_ = self._fit(data, labels)
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The log-odds of the second of two classes, or a score for each of three or more."""
        scores = self._scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X: ArrayLike) -> Floats:
        scores = self._scores(X)
        if len(self.classes_) == 2:
            return expit(scores * [-1, 1])
        return softmax(log_expit(scores) if self.penalty == "l1" else scores, axis=1)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _solve(self, Phi: Floats, y: NDArray[Any]) -> tuple[Floats, Floats]:
        if self.penalty == "l2":
            _check_size(len(Phi), Phi.shape[1], *NEWTON_LIMITS)
            model = LogisticRegression(C=1 / (len(y) * self.alpha)).fit(Phi, y)
            return model.coef_, model.intercept_
        fits = [list(l1_logistic(Phi, column, self.alpha))[-1] for column in self._targets(y).T]
        return np.array([fit.w for fit in fits]), np.array([fit.b for fit in fits])

    def _residuals(self, scores: Floats, y: NDArray[Any]) -> Floats:
        return self._targets(y) - expit(scores)

    def _targets(self, y: NDArray[Any]) -> Floats:
        count = len(self.classes_)
        return (y[:, None] == (np.arange(count) if count > 2 else 1)).astype(float)


def _check_size(n: int, K: int, most: int = MOST_FEATURES, entries: int = MOST_ENTRIES) -> None:
    if most < K or entries < n * K:
        raise ValueError(
            f"{K:,} centroids for {n:,} rows are past the limit of {most:,} centroids and "
            f"{entries:,} features in all. Use fewer centroids, or a stronger L1 penalty."
        )
