"""Support vector machines for classification and regression, as scikit-learn estimators."""

from collections.abc import Iterable
from functools import partial
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from mlnotes.classification.preparation import labelled
from mlnotes.core import Floats, Ints, check_count, check_floats, check_number
from mlnotes.core.estimator_input import validate_data
from mlnotes.kernels.choice import Gamma, Kernel, KernelFunction, TakesKernel
from mlnotes.kernels.minimal_optimization import SMOLimits, SMOState
from mlnotes.kernels.working_set import solve_dual

__all__ = ["SVC", "SVR"]

MOST_CLASSES = 200  # which make 19,900 pairs


class _SupportVectorMachine(TakesKernel):
    _w: Floats

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.tol = tol
        self.max_iter = max_iter

    def _prepare(self, data: Floats) -> tuple[Kernel, Floats]:
        """The kernel, and the rows to give it."""
        self._fix_kernel(data)
        if self.kernel == "precomputed":
            positions = np.arange(len(data), dtype=float)[:, None]
            return Kernel(partial(_look_up, data)), positions
        return self.kernel_, data

    def _solve(
        self, kernel: Kernel, X: Floats, y: Floats, low: Floats, high: Floats, epsilon: float = 0
    ) -> tuple[SMOState, int]:
        """Solve the dual, with each coefficient between C * low and C * high."""
        C = check_number(self.C, "C", above=0)
        tol = check_number(self.tol, "tol", above=0, below=1)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        return solve_dual(kernel, X, y, SMOLimits(C * low, C * high, epsilon), tol, max_iter)

    def _keep(self, X: Floats, support: Ints) -> None:
        self.support_ = support
        self.support_vectors_ = np.empty((0, 0)) if self.kernel == "precomputed" else X[support]

    def _linear_form(self, X: Floats, state: SMOState) -> tuple[Floats, float]:
        """w, which is empty unless the kernel is linear, and b for the uncentred data."""
        if self.kernel != "linear" or (origin := self.kernel_.origin) is None:
            return np.empty(0), state.intercept
        w = state.beta @ (X - origin)
        return w, state.intercept - float(w @ origin)

    @property
    def coef_(self) -> Floats:
        """w, with a row for each machine."""
        if self.kernel != "linear":
            raise AttributeError("coef_ exists only for the linear kernel.")
        check_is_fitted(self, "support_")
        return self._w

    def _kernel_blocks(self, X: ArrayLike) -> Iterable[Floats]:
        """The kernel between the rows of X and the support vectors, some rows at a time."""
        check_is_fitted(self, "support_")
        data = validate_data(self, X, dtype=np.float64, order="C", reset=False)
        if self.kernel == "precomputed" or not len(self.support_):
            return (data[i : i + 256, self.support_] for i in range(0, len(data), 256))
        return self.kernel_.blocks(data, self.support_vectors_)


class SVC(ClassifierMixin, _SupportVectorMachine):
    """Minimize ½‖w‖² + C Σ (1 - yᵢ f(xᵢ))₊, with one machine for each pair of up to 200 classes.

    `kernel` is "linear", "poly", "rbf", "cosine", "precomputed", or a function from two tables to
    their matrix, and `gamma` is as for `make_kernel`. The attributes are laid out as in
    scikit-learn: with two classes, `dual_coef_` holds αᵢyᵢ, and y is +1 for `classes_[1]`. A tied
    vote goes to the class with the larger total score, as with its `break_ties=True`. Memory grows
    as n, and time as about n².

    >>> model = SVC(kernel="linear").fit([[0], [1], [3], [7]], ["a", "a", "b", "b"])
    >>> model.support_.tolist(), model.predict([[1.9], [2.1]]).tolist()
    ([1, 2], ['a', 'b'])
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, self.classes_, codes = labelled(self, X, y)
        K = len(self.classes_)
        if K > MOST_CLASSES:
            raise ValueError(f"SVC takes at most {MOST_CLASSES} classes, but y has {K} classes.")
        kernel, data = self._prepare(features)

        alpha = np.zeros((K, len(data)))  # each point's multiplier against each other class
        self._offsets = np.zeros((K, K))
        machines = []
        for first, second in combinations(range(K), 2):
            rows = np.flatnonzero((codes == first) | (codes == second))
            signs = np.where(codes[rows] == first, 1.0, -1.0)
            state, steps = self._solve(kernel, data[rows], signs, signs.clip(-1, 0), signs.clip(0))
            alpha[first + second - codes[rows], rows] = np.abs(state.beta)
            self._offsets[first, second] = state.intercept
            machines.append((*self._linear_form(data[rows], state), steps))

        support = np.flatnonzero(alpha.any(axis=0))
        self._keep(data, support[np.argsort(codes[support], kind="stable")])
        self._alpha, own = alpha[:, self.support_], codes[self.support_]
        self.n_support_ = np.bincount(own, minlength=K)
        # scikit-learn counts the first class of a pair as positive, unless there are only two.
        flip = -1 if K == 2 else 1
        later = np.arange(K - 1)[:, None] >= own
        self.dual_coef_ = flip * np.where(later, self._alpha[1:], -self._alpha[:-1])
        w, b, self.n_iter_ = map(np.array, zip(*machines, strict=True))
        self._w, self.intercept_ = flip * w, flip * b
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """f(x) for two classes. For more, each class's votes, plus under 1/3 to settle ties."""
        return np.concatenate([self._scores(block) for block in self._kernel_blocks(X)])

    def predict(self, X: ArrayLike) -> NDArray[np.generic]:
        scores = self.decision_function(X)
        return self.classes_[scores.argmax(axis=1) if scores.ndim == 2 else (scores > 0) * 1]

    def _scores(self, block: Floats) -> Floats:
        ends = np.cumsum(self.n_support_)
        classes = map(slice, ends - self.n_support_, ends)
        pulls = np.stack([block[:, k] @ self._alpha[:, k].T for k in classes], axis=1)
        pulls += self._offsets
        f = pulls - pulls.transpose(0, 2, 1)  # f[i, k, m] > 0 if class k beats class m
        if len(self.classes_) == 2:
            return f[:, 1, 0]
        total = f.sum(axis=2)
        return (f > 0).sum(axis=2) + total / (3 * (np.abs(total) + 1))


class SVR(RegressorMixin, _SupportVectorMachine):
    """Minimize ½‖w‖² + C Σ (|yᵢ - f(xᵢ)| - epsilon)₊, with the kernels of `SVC`.

    `C` and `epsilon` depend on the units of y, and their defaults suit a standardized y. Unlike
    scikit-learn's, `tol` is a share of the spread of y, and so means the same in any units.

    >>> model = SVR(kernel="linear", C=100, epsilon=0.5).fit([[0], [1], [2]], [0, 1, 2])
    >>> model.support_, model.dual_coef_.round(9)
    (array([0, 2]), array([[-0.25,  0.25]]))
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: str | KernelFunction = "rbf",
        degree: int = 3,
        gamma: Gamma = "scale",
        coef0: float = 0.0,
        tol: float = 1e-3,
        max_iter: int = 1_000_000,
    ) -> None:
        super().__init__(
            C=C, kernel=kernel, degree=degree, gamma=gamma, coef0=coef0, tol=tol, max_iter=max_iter
        )
        self.epsilon = epsilon

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        epsilon = check_number(self.epsilon, "epsilon", at_least=0)
        features, given = validate_data(self, X, y, dtype=np.float64, order="C")
        kernel, data = self._prepare(features)
        responses = check_floats(given, "y", at_least=-1e100, at_most=1e100)
        middle = np.quantile(responses, 0.5, method="lower")  # so that an offset costs no digits
        ones = np.ones(len(data))
        state, self.n_iter_ = self._solve(kernel, data, responses - middle, -ones, ones, epsilon)
        self._keep(data, np.flatnonzero(state.beta))
        self.dual_coef_ = state.beta[None, self.support_]
        w, b = self._linear_form(data, state)
        self._w, self.intercept_ = w[None], np.array([b + middle])
        self._offset = state.intercept + middle
        return self

    def predict(self, X: ArrayLike) -> Floats:
        sums = [block @ self.dual_coef_[0] for block in self._kernel_blocks(X)]
        return np.concatenate(sums) + self._offset


def _look_up(K: Floats, rows: Floats, columns: Floats) -> Floats:
    return K[rows.astype(int), columns.T.astype(int)]
