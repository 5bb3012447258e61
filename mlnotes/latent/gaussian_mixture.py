"""EM for Gaussian mixtures as a scikit-learn estimator: starts, stopping and restarts."""

import warnings
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, DensityMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import (
    Floats,
    Ints,
    Seed,
    centre,
    check_count,
    check_number,
    check_same_order,
    take,
)
from mlnotes.core.estimator_input import validate_data
from mlnotes.latent.best_run import climb
from mlnotes.latent.collapse import NEGLIGIBLE, Diagnosis, diagnose, spreads
from mlnotes.latent.expectation_maximization import (
    DIAGONAL_TYPES,
    EMState,
    check_model,
    e_step,
    em,
    maximize,
)
from mlnotes.latent.kmeans import assign, kmeans_plusplus, lloyd
from mlnotes.latent.mixture import Mixture
from mlnotes.latent.prior import MixturePrior, check_positive_definite

__all__ = ["GaussianMixture"]

LLOYD_STEPS = 20  # a start need not be polished
SPARE_STARTS = 5  # tried only while every run so far has collapsed
LARGEST = 1e60  # beyond this, or below its reciprocal, squared distances may overflow


class _Run(NamedTuple):
    last: EMState
    steps: int
    converged: bool
    diagnosis: Diagnosis

    def beats(self, other: "_Run", margin: float) -> bool:
        if bool(self.diagnosis.collapsed) != bool(other.diagnosis.collapsed):
            return not self.diagnosis.collapsed
        return self.last.objective > other.last.objective + margin


def _partition(X: Floats, K: int, rng: np.random.Generator) -> Ints:
    centers, _ = kmeans_plusplus(X, K, random_state=rng)
    return take(lloyd(X, centers), LLOYD_STEPS)[-1].labels


class GaussianMixture(DensityMixin, BaseEstimator):
    """A mixture of normals, fitted by EM from k-means starts, or by MAP-EM given a `prior`.

    Parameters and attributes mean what they do in scikit-learn, with these differences.

    - By default there are ten starts, since one often ends on a lower summit.
    - `tol`, the change in mean log-likelihood at which EM stops, is far smaller by default, and
      `max_iter` larger, because EM can crawl for a long time before it climbs again.
    - `reg_covar=None` adds a negligible share of each feature's own spread to its variance, and
      k-means measures in those spreads, so the fit does not depend on the units. A number is
      added as it stands.
    - Among `n_init` runs, one with a collapsed or empty component loses to any without. If all have
      one, `fit` tries up to five more starts and then warns, as it does for constant or collinear
      columns.
    - With `means_init` the rest of the start defaults to equal weights and a pooled covariance.

    Full or tied covariances are refused when K d² exceeds 20 million.

    >>> model = GaussianMixture(2, random_state=0).fit([[0], [2], [100], [104]])
    >>> np.sort(model.means_.ravel()), np.sort(model.covariances_.ravel()).round(3)
    (array([  1., 102.]), array([1., 4.]))
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: str = "full",
        tol: float = 1e-8,
        reg_covar: float | None = None,
        max_iter: int = 10_000,
        n_init: int = 10,
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        prior: MixturePrior | None = None,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.prior = prior
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_same_order(X, self.means_init, axis=-1)
        X = self._validate(X, reset=True)
        K, n_init = self._check_parameters(*X.shape)
        kind = self.covariance_type
        origin, X = centre(X)  # so that a large offset costs no digits
        prior = replace(self.prior, m=self.prior.m - origin) if self.prior else None
        spread = spreads(X)
        if spread.min() < 1 / LARGEST:
            raise ValueError(f"A column of X varies by less than {1 / LARGEST:g}. Rescale it.")
        if kind == "spherical":  # this model has one unit for all the features
            spread[:] = spread.max()
        floor = NEGLIGIBLE * spread**2 if self.reg_covar is None else self.reg_covar

        rng = np.random.default_rng(self.random_state)
        best: _Run | None = None
        tried: set[int] = set()
        least_gain = self.tol * len(X)
        # Given means leave nothing to chance, so a second start would repeat the first.
        for attempt in range(n_init + SPARE_STARTS if self.means_init is None else 1):
            if attempt >= n_init and best and not best.diagnosis.collapsed:
                break
            labels = None
            if self.means_init is None:
                labels = _partition(np.divide(X, spread, order="C"), K, rng)
                if (key := self._fingerprint(labels, K)) in tried:
                    continue  # k-means has found the same clusters again
                tried.add(key)
            start = self._start(X, K, origin, spread, floor, prior, labels)
            try:
                first = next(states := em(X, start, kind, floor, prior))
                last, steps, converged = climb(first, states, least_gain, int(self.max_iter))
            except np.linalg.LinAlgError as error:  # a collapse that no floor caught
                failure = error
                continue
            run = _Run(last, steps, converged, diagnose(X, last, kind, floor, spread, prior))
            if best is None or run.beats(best, least_gain):
                best = run
        if best is None:
            raise failure

        self._keep(best, origin)
        self._warn(best.diagnosis)
        return self

    def fit_predict(self, X: ArrayLike, y: None = None) -> Ints:
        return self.fit(X).predict(X)

    def predict(self, X: ArrayLike) -> Ints:
        """The most responsible component for each point."""
        return self.predict_proba(X).argmax(axis=1)

    def predict_proba(self, X: ArrayLike) -> Floats:
        """The responsibilities, (n, K)."""
        mixture = self.mixture_
        return e_step(self._validate(X), mixture)[0]

    def score_samples(self, X: ArrayLike) -> Floats:
        """The log-density of each point."""
        mixture = self.mixture_
        return e_step(self._validate(X), mixture)[1]

    def score(self, X: ArrayLike, y: None = None) -> float:
        """The mean log-density."""
        return float(self.score_samples(X).mean())

    def bic(self, X: ArrayLike) -> float:
        """-2ℓ + p log n, for p free parameters. Lower is better."""
        log_densities = self.score_samples(X)
        return float(-2 * log_densities.sum() + self._n_parameters() * np.log(len(log_densities)))

    def aic(self, X: ArrayLike) -> float:
        """-2ℓ + 2p, for p free parameters. Lower is better."""
        return float(-2 * self.score_samples(X).sum() + 2 * self._n_parameters())

    def sample(self, n_samples: int = 1) -> tuple[Floats, Ints]:
        """New points, grouped by component, and the component that each came from."""
        n = check_count(n_samples, "n_samples", at_least=1)
        return self.mixture_.sample(n, self.random_state)

    @property
    def mixture_(self) -> Mixture:
        """The fitted parameters, in the form that `em` and `e_step` take."""
        check_is_fitted(self, "weights_")
        covariances = self._expand(self.covariances_, *self.means_.shape)
        return Mixture(self.weights_, self.means_, covariances)

    def _validate(self, X: ArrayLike, reset: bool = False) -> Floats:
        X = validate_data(
            self, X, reset=reset, dtype=np.float64, order="F", ensure_min_samples=2 if reset else 1
        )
        if np.abs(X).max() > LARGEST:
            raise ValueError(f"X has values beyond {LARGEST:g}. Rescale it.")
        return np.asarray(X)

    def _check_parameters(self, n: int, d: int) -> tuple[int, int]:
        K = check_count(self.n_components, "n_components", at_least=1)
        n_init = check_count(self.n_init, "n_init", at_least=1)
        check_count(self.max_iter, "max_iter")
        check_number(self.tol, "tol", at_least=0)
        if self.reg_covar is not None:
            check_number(self.reg_covar, "reg_covar", at_least=0)
        check_model(K, d, self.covariance_type, self.prior)
        if n < K:
            raise ValueError(f"n_components={K} is more than n_samples={n}.")
        return K, n_init

    def _fingerprint(self, labels: Ints, K: int) -> int:
        """The same for partitions that give the same start, but for the order of its components."""
        if self.weights_init is None and self.precisions_init is None:
            labels = (labels == np.arange(K)[:, None]).argmax(axis=1)[labels]  # by first member
        return hash(labels.tobytes())

    def _start(
        self,
        X: Floats,
        K: int,
        origin: Floats,
        spread: Floats,
        floor: Floats | float,
        prior: MixturePrior | None,
        labels: Ints | None,
    ) -> Mixture:
        """The normals that fit a partition of the points, overruled by whatever was given."""
        d, kind = X.shape[1], self.covariance_type

        def fit_cells(cells: Ints) -> Mixture:
            r = (cells == np.arange(K)[:, None]).T.astype(float)
            return maximize(X, r, kind, floor, prior)

        if labels is not None:
            weights, means, covariances = fit_cells(labels)
        else:
            weights, means = np.full(K, 1 / K), self._given("means_init", (K, d)) - origin
            if self.precisions_init is None:
                shares, _, covariances = fit_cells(assign(X / spread, means / spread).labels)
                covariances[:] = covariances.T @ shares
        if self.weights_init is not None:
            weights = self._given("weights_init", (K,))
        if self.precisions_init is not None:
            shape = {"full": (K, d, d), "tied": (d, d), "diag": (K, d), "spherical": (K,)}[kind]
            precisions = self._expand(self._given("precisions_init", shape), K, d)
            diagonal = kind in DIAGONAL_TYPES
            check_positive_definite(precisions, "precisions_init", diagonal)
            covariances = np.asarray(
                1 / precisions if diagonal else np.linalg.inv(precisions), float
            )
        return Mixture(weights, means, covariances)

    def _given(self, name: str, shape: tuple[int, ...]) -> Floats:
        value = np.asarray(getattr(self, name), dtype=float)
        if value.shape != shape or not np.isfinite(value).all():
            raise ValueError(f"{name} must hold finite numbers in the shape {shape}.")
        return value

    def _keep(self, run: _Run, origin: Floats) -> None:
        mixture = run.last.mixture
        U, _ = mixture.whiteners()
        self.weights_, self.means_ = mixture.weights, mixture.means + origin
        self.covariances_ = self._compact(mixture.covariances)
        self.precisions_cholesky_ = self._compact(U)
        self.precisions_ = self._compact(U**2 if mixture.diagonal else U @ U.mT)
        self.lower_bound_ = run.last.objective / len(run.last.responsibilities)
        self.n_iter_, self.converged_ = run.steps, run.converged

    def _warn(self, diagnosis: Diagnosis) -> None:
        for happened, message in [
            (
                not self.converged_ and self.max_iter > 0,
                f"EM did not converge in {self.max_iter} steps. Raise max_iter or tol.",
            ),
            (
                diagnosis.collapsed,
                f"Component(s) {diagnosis.collapsed} are empty, or collapsed onto points that do "
                "not vary in every direction. Use fewer components, a larger n_init or a prior.",
            ),
            (
                diagnosis.flat,
                "X has constant or collinear columns, or too few rows, so the likelihood has no "
                "maximum and the scores depend on reg_covar. Drop columns or use a prior.",
            ),
        ]:
            if happened:
                warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def _compact(self, matrices: Floats) -> Floats:
        """One matrix for each component, in scikit-learn's shape for this covariance type."""
        if self.covariance_type == "tied":
            return matrices[0]
        return matrices[:, 0] if self.covariance_type == "spherical" else matrices

    def _expand(self, matrices: Floats, K: int, d: int) -> Floats:
        """The inverse of `_compact`."""
        if self.covariance_type == "tied":
            return np.broadcast_to(matrices, (K, d, d))
        if self.covariance_type == "spherical":
            return np.broadcast_to(matrices[:, None], (K, d))
        return matrices

    def _n_parameters(self) -> int:
        K, d = self.means_.shape
        matrix = d * (d + 1) // 2
        covariances = {"full": K * matrix, "tied": matrix, "diag": K * d, "spherical": K}
        return K - 1 + K * d + covariances[self.covariance_type]
