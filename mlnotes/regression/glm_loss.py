"""The loss of a generalized linear model with the canonical link, and its derivatives."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.lapack import dlange, dpocon, dposv

from mlnotes.core import Floats, check_floats, check_number, check_same_order
from mlnotes.core.checks import check_weights
from mlnotes.optimization import newton_direction
from mlnotes.regression.families import Family
from mlnotes.regression.whitening import whiten

__all__ = ["GLMLoss", "GLMState"]

MOST_PARAMETERS = 3000  # a Newton step takes time in proportion to the cube of their number


class GLMState(NamedTuple):
    """In a family with several natural parameters, each array gains a first axis for them."""

    coef: Floats  # (d,)
    intercept: Floats  # ()
    eta: Floats  # (n,)
    loss: float  # half the deviance, plus the penalty
    theta: Floats  # the coefficients and intercept in whitened coordinates


class GLMLoss:
    """Σ mᵢ (a(ηᵢ) - ηᵢyᵢ) + λ‖w‖²/2 for η = Xw + b, less the value of a perfect fit.

    `weights` holds the mᵢ and `penalty` is λ. It works in whitened coordinates θ, where η = Zθ.
    Without a penalty, collinear features share their coefficient, in one of many equally good ways.

    `irls` minimizes it, starting from the state `start`. The limit is 3,000 coefficients.

    >>> from mlnotes.regression import Gaussian
    >>> print(GLMLoss([[0], [1]], [1, 5], Gaussian()).start.loss.round(9))
    4.0
    """

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        family: Family,
        weights: ArrayLike | None = None,
        penalty: float = 0,
        fit_intercept: bool = True,
    ) -> None:
        check_same_order(X, y, weights)
        X = check_floats(X, "X", ndim=2)
        self.family, self.y = family, family.check(y)
        self.weights = check_weights(weights, len(X))
        self.penalty = check_number(penalty, "penalty", at_least=0)
        if self.y.shape[-1] != len(X):
            raise ValueError(f"X has {len(X)} rows, but there are {self.y.shape[-1]} responses.")
        if not self.weights.all():
            used = self.weights > 0
            X, self.y, self.weights = X[used], self.y[..., used], self.weights[used]

        with np.errstate(divide="ignore", invalid="ignore"):
            level = family.link((self.y * self.weights).sum(axis=-1) / self.weights.sum())
        if fit_intercept and not np.isfinite(level).all():
            raise ValueError(
                "The best intercept is infinite: the counts are all zero, or a class is empty."
            )
        check_size(level.size * X.shape[1])
        self.Z, self.R, self.to_coef, self.to_intercept = whiten(
            X, self.weights, self.penalty, fit_intercept
        )
        self.stiffness = _for_each(level.size, self.R.T @ self.R)  # the penalty's Hessian
        theta = np.zeros((*level.shape, self.Z.shape[1]))
        if fit_intercept:
            theta[..., 0] = level / self.Z[0, 0]
        self.start = self.at(theta)  # the best model that ignores the features
        if not np.isfinite(self.start.loss):
            raise ValueError("The loss overflows. Rescale y or the weights.")

    def at(self, theta: Floats) -> GLMState:
        with np.errstate(over="ignore", invalid="ignore"):  # a wild trial gets inf or NaN
            eta, pull = theta @ self.Z.T, theta @ self.R.T
            loss = self.family.loss(self.y, eta) @ self.weights + np.vdot(pull, pull) / 2
            return GLMState(theta @ self.to_coef.T, theta @ self.to_intercept, eta, loss, theta)

    def gradient(self, state: GLMState) -> Floats:
        return self._gradient(state, self.Z, self.R)

    def _gradient(self, state: GLMState, Z: Floats, R: Floats) -> Floats:
        residuals = self.weights * self.family.residual(self.y, state.eta)
        return state.theta @ self.R.T @ R - residuals @ Z

    def newton_step(self, state: GLMState) -> tuple[Floats, bool]:
        """Solve (ZᵀWZ + the penalty's Hessian) step = -gradient, and say if it is singular."""
        H = self.family.information(self.Z, state.eta, self.weights) + self.stiffness
        g = self.gradient(state)
        factor, step, failed = dposv(H.T, -g.ravel(), lower=True)  # Cholesky's; H is symmetric
        if not failed and dpocon(factor, dlange("1", H.T), "L")[0] > 1e-8:  # 1 / condition
            return step.reshape(g.shape), False
        # Start again along the axes of H, where large slopes and curvatures cannot swamp small.
        m, p = np.atleast_2d(g).shape
        V = np.linalg.eigh(np.trace(H.reshape(m, p, m, p), axis1=0, axis2=2))[1]
        Z, R = self.Z @ V, self.R @ V
        H = self.family.information(Z, state.eta, self.weights) + _for_each(m, R.T @ R)
        step = newton_direction(H, self._gradient(state, Z, R).ravel()).reshape(g.shape) @ V.T
        units = np.sqrt(np.abs(H.diagonal()))
        return step, not units.all() or _evenness(H / units / units[:, None]) < 1e-13

    def movement(self, state: GLMState, step: Floats) -> Floats:
        """How much a step changes each η, relative to 1 + |η|."""
        return np.abs(step @ self.Z.T) / (1 + np.abs(state.eta))

    def runs_away(self, state: GLMState, new: GLMState) -> bool:
        """Whether the loss has levelled off in a direction along which it never rises again."""
        if self.penalty or state.loss - new.loss > 1e-12 * self.start.loss:
            return False
        step = new.theta - state.theta
        movement = self.movement(state, step)
        with np.errstate(divide="ignore", invalid="ignore"):
            has_a_best_eta = np.isfinite(self.family.link(self.y))
        moving = movement > 1e-3
        if not moving.any() or np.any(moving & has_a_best_eta):
            return False
        return self.at(new.theta + 10 * step / movement.max()).loss <= new.loss * (1 + 1e-9)


def check_size(coefficients: int) -> None:
    if coefficients > MOST_PARAMETERS:
        raise ValueError(
            f"The model has {coefficients} coefficients, and the limit is {MOST_PARAMETERS}."
        )


def _for_each(m: int, block: Floats) -> Floats:
    """The matrix with m copies of a square block down its diagonal."""
    return (np.eye(m)[:, None, :, None] * block[:, None]).reshape(m * len(block), m * len(block))


def _evenness(H: Floats) -> float:
    """The least curvature over the greatest."""
    curvatures = np.linalg.eigvalsh(H)
    return float(curvatures[0] / curvatures[-1]) if curvatures[-1] > 0 else 0
