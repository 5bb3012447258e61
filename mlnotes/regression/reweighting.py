"""Iteratively reweighted least squares: Newton's method for a generalized linear model."""

import warnings
from collections.abc import Iterator
from math import inf

from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import check_count
from mlnotes.regression.families import Gaussian
from mlnotes.regression.glm_loss import GLMLoss, GLMState

__all__ = ["SeparationWarning", "irls"]

SETTLED = 1e-6  # a Newton step this small leaves an error of about its square
TIE = 1 + 1e-12  # losses within this ratio may differ by rounding alone
SEPARATED = (
    "The likelihood has no maximum, to within rounding: the classes are separable, or the "
    "features set apart some counts that are all zero. The coefficients would grow without "
    "end, so their size means nothing. Add a penalty."
)


class SeparationWarning(ConvergenceWarning):
    """No finite coefficients maximize the likelihood."""


def irls(model: GLMLoss, max_iter: int = 100) -> Iterator[GLMState]:
    """Take Newton steps from the model without features, halving any that raises the loss.

    It yields the start and each step, and warns if there is no minimum or it runs out of steps.

    >>> from mlnotes.regression import GLMLoss, Poisson
    >>> *_, last = irls(GLMLoss([[0], [1]], [2, 6], Poisson()))
    >>> last.coef.round(3)  # log 3
    array([1.099])
    """
    state = model.start
    yield state
    if not state.theta.size:  # no intercept, and features that are all zero
        return
    for _ in range(check_count(max_iter, "max_iter")):
        step, is_flat = model.newton_step(state)
        movement = model.movement(state, step).max()
        settled = movement <= SETTLED or isinstance(model.family, Gaussian)
        new = model.at(state.theta + step)
        while not (settled or new.loss <= state.loss * TIE) and SETTLED < movement < inf:
            step, movement = step / 2, movement / 2
            new = model.at(state.theta + step)
        yield new
        if (settled and is_flat and not model.penalty) or model.runs_away(state, new):
            warnings.warn(SEPARATED, SeparationWarning, stacklevel=2)
            return
        if settled:
            return
        state = new
    warnings.warn(f"No convergence in {max_iter} steps.", ConvergenceWarning, stacklevel=2)
