"""Baum-Welch as an estimator, with hmmlearn's names."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from mlnotes.core import Floats, Ints, Seed, check_count
from mlnotes.latent.best_run import best_run
from mlnotes.latent.hidden_markov import (
    GAP,
    HMM,
    MOST_SYMBOLS,
    baum_welch,
    check_sequences,
    check_size,
    forward_backward,
    lay_out,
    viterbi,
)

__all__ = ["CategoricalHMM"]


class CategoricalHMM(BaseEstimator):
    """A hidden Markov model, fitted by Baum-Welch from `n_init` random starts.

    `X` is a vector or column of the symbols 0 to `n_features` - 1 (a million at most), with NaN for
    a gap. Names mean what they do in hmmlearn, with these differences.

    - `tol` is the gain in log-likelihood for each symbol. It is far smaller by default, and
      `n_iter` larger, because EM often crawls before it climbs.
    - Data that the model cannot produce are an error, which gives the position.

    Each step takes time of order TK², so with many states lower `n_init` or raise `tol`. One
    sequence has only one start, and `startprob_` then tends to 0s and a 1: set it yourself before
    using the model on new sequences.

    To choose the start, as a left-to-right model must, use `baum_welch`.

    >>> model = CategoricalHMM(2, random_state=0).fit([0, 1] * 10)
    >>> model.transmat_.round(3).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """

    def __init__(
        self,
        n_components: int = 1,
        *,
        n_features: int | None = None,
        tol: float = 1e-9,
        n_iter: int = 5000,
        n_init: int = 10,
        random_state: Seed = None,
    ) -> None:
        self.n_components = n_components
        self.n_features = n_features
        self.tol = tol
        self.n_iter = n_iter
        self.n_init = n_init
        self.random_state = random_state

    def fit(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Self:
        K = check_count(self.n_components, "n_components", at_least=1)
        n_init = check_count(self.n_init, "n_init", at_least=1)
        n_iter = check_count(self.n_iter, "n_iter", at_least=1)
        symbols, _ = check_sequences(X, lengths)
        seen = int(np.count_nonzero(symbols != GAP))
        if not seen:
            raise ValueError("Every observation is missing.")
        M = symbols.max() + 1 if self.n_features is None else self.n_features
        M = check_count(M, "n_features", at_least=1, at_most=MOST_SYMBOLS)
        check_size(K, M, len(symbols))

        rng = np.random.default_rng(self.random_state)

        def start(attempt: int) -> HMM:
            # EM seldom turns a restless chain into a sticky one, or back, so try both kinds.
            A = rng.dirichlet(np.ones(K), K)
            A = 0.2 * A + 0.8 * np.eye(K) if attempt % 2 else A
            return HMM(np.full(K, 1 / K), A, rng.dirichlet(np.full(M, 2.0), K))

        runs = (baum_welch(X, start(attempt), lengths) for attempt in range(n_init))
        last, self.n_iter_, self.converged_ = best_run(runs, seen, self.tol, n_iter)
        self.startprob_, self.transmat_, self.emissionprob_ = last.model
        return self

    def score(self, X: ArrayLike, lengths: ArrayLike | None = None) -> float:
        """The log-likelihood, summed over the sequences."""
        return float(np.logaddexp.reduce(lay_out(X, self.model_, lengths).log_alpha()[:, -1]))

    def predict_proba(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Floats:
        """The smoothed distribution of each state, (T, K)."""
        return forward_backward(X, self.model_, lengths).smoothed

    def predict(self, X: ArrayLike, lengths: ArrayLike | None = None) -> Ints:
        """The most probable path, which need not pass through each time's most probable state."""
        return viterbi(X, self.model_, lengths)[1]

    @property
    def model_(self) -> HMM:
        """The fitted parameters, in the form that `forward_backward` and `viterbi` take."""
        check_is_fitted(self, "transmat_")
        return HMM(self.startprob_, self.transmat_, self.emissionprob_)
