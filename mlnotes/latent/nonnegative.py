"""Non-negative matrix factorization: minimize ||X - W H||² over W >= 0 and H >= 0."""

import math
import warnings
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.optimize import nnls
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats, Seed, check_count, check_floats, check_number, check_same_order
from mlnotes.core.blocks import blocks
from mlnotes.core.estimator_input import validate_data

__all__ = ["NMF", "coordinate_update", "multiplicative_update", "nmf_steps"]

MAX_ENTRIES = 10**8  # a sparse X is made dense, and this many entries take 800 MB
CRAWL = 1e-3  # multiplicative updates have stalled once ten remove only this share of the error
Update = Callable[[Floats, Floats, Floats], Floats]


class Parts(NamedTuple):
    W: Floats  # (n, K), how much of each part each row has
    H: Floats  # (K, d), the parts


def multiplicative_update(H: Floats, WtX: Floats, WtW: Floats) -> Floats:
    """Scale each entry by the ratio of the two sides of its gradient.

    >>> multiplicative_update(np.ones((1, 2)), np.array([[2.0, 6.0]]), np.array([[2.0]]))
    array([[1., 3.]])
    """
    fitted = WtW @ H
    return np.divide(H * WtX, fitted, out=H.copy(), where=fitted > 0)


def coordinate_update(H: Floats, WtX: Floats, WtW: Floats) -> Floats:
    """Give each row of H in turn its best non-negative value.

    `WtX` is WᵀX and `WtW` is WᵀW. Pass this to `nmf_steps` as its `update`.

    >>> coordinate_update(np.ones((1, 2)), np.array([[2.0, 6.0]]), np.array([[2.0]]))
    array([[1., 3.]])
    """
    H = np.array(H, dtype=float, order="C")
    for k, curvature in enumerate(WtW.diagonal().tolist()):
        if curvature:
            row = H[k]
            row.fill(0)  # so that the product holds only what the other parts explain
            np.maximum((WtX[k] - WtW[k].dot(H)) / curvature, 0.0, out=row)
    return H


def nmf_steps(
    X: ArrayLike, W: ArrayLike, H: ArrayLike, update: Update = multiplicative_update
) -> Iterator[Parts]:
    """Update W and then H. Transposing the problem swaps their roles.

    >>> from mlnotes.core import take
    >>> W, H = take(nmf_steps([[1, 2], [3, 6]], [[1], [1]], [[1, 1]]), 1)[-1]
    >>> (W @ H).round(3).tolist()
    [[1.0, 2.0], [3.0, 6.0]]
    """
    X, W, H = _checked(X, W, H)
    while True:
        yield Parts(W, H)
        W = update(W.T, H @ X.T, H @ H.T).T
        H = update(H, W.T @ X, W.T @ W)


def _checked(X: ArrayLike, W: ArrayLike, H: ArrayLike) -> tuple[Floats, Floats, Floats]:
    check_same_order(X, W)
    check_same_order(X, H, axis=-1)
    X = check_floats(X, "X", ndim=2, at_least=0)
    W = check_floats(W, "W", ndim=2, at_least=0)
    H = check_floats(H, "H", ndim=2, at_least=0)
    if (len(W), H.shape[1]) != X.shape or W.shape[1] != len(H):
        raise ValueError(f"W {W.shape} times H {H.shape} must have the shape of X, {X.shape}.")
    return X, W, H


def _advance(X: Floats, parts: Parts, update: Update, steps: int = 10) -> tuple[Parts, float]:
    parts = next(islice(nmf_steps(X, *parts, update), steps, None))
    W, H = parts
    errors = (
        np.linalg.norm(X[rows] - W[rows] @ H) for rows in blocks(len(X), X.shape[1], at_least=32)
    )
    return parts, math.hypot(*errors)


def _leaps(earlier: Parts, latest: Parts) -> Iterator[Parts]:
    """Carry on the way that the last steps went, further and further.

    Near a saddle the steps are tiny, but they point to the way down.
    """
    for reach in (4, 32, 256, 2048):
        moved = (new + reach * (new - old) for old, new in zip(earlier, latest, strict=True))
        yield Parts(*(np.maximum(factor, 0) for factor in moved))


def _usefulness(W: Floats, H: Floats) -> Floats:
    """The squared error that losing each part would add, if W could then take any values."""
    gram = H @ H.T
    inverse = np.linalg.inv(gram + 1e-12 * gram.trace() * np.eye(len(H)))
    return np.vecdot(W.T, W.T) / inverse.diagonal()


def _reseedings(X: Floats, W: Floats, H: Floats) -> Iterator[Parts]:
    """Swap the least useful part, or any of little use, for what the worst-fitted row lacks."""
    lacking = (
        np.maximum(X[rows] - W[rows] @ H, 0) for rows in blocks(len(X), X.shape[1], at_least=32)
    )
    gains = np.concatenate([np.vecdot(block, block) for block in lacking])
    worst = gains.argmax()
    uses = np.minimum(_usefulness(W, H), _usefulness(H.T, W.T))
    for k in np.flatnonzero(uses <= max(uses.min(), gains.max())):
        fresh = Parts(W.copy(), H.copy())
        fresh.W[:, k], fresh.H[k] = 0, np.maximum(X[worst] - W[worst] @ H, 0)
        yield fresh


class NMF(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """Finds parts H (`components_`) from a random start. `transform` gives the best W for them.

    `solver` is "cd" for coordinate updates, or "mu" to begin with multiplicative ones. These give
    way to coordinate updates once ten of them lower the error by less than 0.1%, or `tol` if that
    is more. For multiplicative updates alone, use `nmf_steps`.

    The fit stops when ten steps lower ||X - W H|| by less than the share `tol`, even after leaps
    along their direction and with the least useful part started afresh, or when that error is
    below `tol` times the spread of X. The minimum may be a local one, so compare starts. A saddle
    so flat that hundreds of steps gain less than `tol` also passes for a minimum, unless `tol` is
    lowered. A sparse X, or a factor larger than X, may have 100 million entries.

    >>> model = NMF(1, random_state=0)
    >>> model.inverse_transform(model.fit_transform([[1, 2], [3, 6]])).round(3)
    array([[1., 2.],
           [3., 6.]])
    """

    def __init__(
        self,
        n_components: int | None = None,
        *,
        solver: str = "cd",
        tol: float = 1e-5,
        max_iter: int = 10_000,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        updates = {"cd": coordinate_update, "mu": multiplicative_update}
        if self.solver not in updates:
            raise ValueError(f"solver must be 'cd' or 'mu', not {self.solver!r}.")
        X = self._table(X, reset=True)
        n, d = X.shape
        wanted = d if self.n_components is None else self.n_components
        K = self.n_components_ = self._n_features_out = check_count(
            wanted, "n_components", at_least=1
        )
        if K * max(n, d) > max(MAX_ENTRIES, X.size):
            raise ValueError(f"{K} parts are too many for X of shape {n, d}. Lower n_components.")
        unit = X.max() or 1.0
        X = X / unit
        if min(n, d) <= K:  # X = X I or X = I X is already exact
            self.components_ = np.eye(K, d) if d <= K else np.pad(X, [(0, K - n), (0, 0)])
            self.n_iter_, self.reconstruction_err_ = 1, 0.0
            return self
        rng, size = np.random.default_rng(self.random_state), 2 * np.sqrt(X.mean() / K)
        W, H = size * rng.random((n, K)), size * rng.random((K, d))
        H, error = self._descend(X, Parts(W, H), updates[self.solver])
        self.components_, self.reconstruction_err_ = H, unit * error
        return self

    def _descend(self, X: Floats, parts: Parts, update: Update) -> tuple[Floats, float]:
        tol = check_number(self.tol, "tol", at_least=0)
        max_iter = check_count(self.max_iter, "max_iter", at_least=1)
        spread, size = np.linalg.norm(X - X.mean(axis=0)), np.linalg.norm(X)
        error, exact = np.inf, max(tol * spread, 1e-14 * size)
        for done in range(0, max_iter, 10):
            self.n_iter_, before, earlier = min(done + 10, max_iter), error, parts
            parts, error = _advance(X, parts, update, self.n_iter_ - done)
            if error <= exact:
                return parts.H, error
            stalled = before - error <= tol * error and self.n_iter_ == done + 10
            if update is multiplicative_update:  # it also crawls where there is no minimum
                crawling = before - error <= max(tol, CRAWL) * error
                update = coordinate_update if crawling else update
                continue
            if not stalled and self.n_iter_ % 50:
                continue
            for leap in _leaps(earlier, parts):
                if (trial := _advance(X, leap, update, 3))[1] >= error:
                    break
                parts, error = trial
            if not stalled or before - error > tol * error:
                continue
            if len(parts.H) == 1:
                return parts.H, error
            if spread <= size / 100:
                message = "NMF stalls when rows are so nearly equal. Subtract each column's least."
                break
            # A part that is empty, or a copy of another, would stay so for ever.
            fresh = (_advance(X, start, update) for start in _reseedings(X, *parts))
            better = next((each for each in fresh if each[1] < (1 - tol) * error), None)
            if better is None:
                return parts.H, error
            parts, error = better
        else:
            message = f"NMF did not converge in {max_iter} steps. Raise max_iter or tol."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return parts.H, error

    def transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "components_")
        X = self._table(X, reset=False)
        unit = X.max() or 1.0
        basis, triangle = np.linalg.qr(self.components_.T)  # leaves a K by K problem for each row
        return unit * np.array([nnls(triangle, row)[0] for row in X / unit @ basis])

    def inverse_transform(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "components_")
        return check_floats(X, "X", ndim=2) @ self.components_

    def _table(self, X: Any, reset: bool) -> Floats:
        X = validate_data(self, X, dtype=np.float64, accept_sparse="csr", reset=reset)
        if sparse.issparse(X):
            if X.shape[0] * X.shape[1] > MAX_ENTRIES:
                raise ValueError(
                    f"A sparse X may have at most {MAX_ENTRIES:,} entries, with zeros."
                )
            X = X.toarray()  # first, since a sparse `min` rearranges the caller's entries
        if X.min() < 0:
            raise ValueError("Negative values in data passed to X in NMF.")
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        return tags
