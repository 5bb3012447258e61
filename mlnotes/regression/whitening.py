"""New coordinates for a linear model, in which units, offsets and collinearity do no harm."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr
from scipy.linalg.lapack import dpocon, dpotrf, dtrtri

from mlnotes.core import EPSILON, Floats
from mlnotes.core.blocks import blocks, centre_in_place
from mlnotes.regression.families import weighted_gram


class Whitened(NamedTuple):
    """Zθ = Xw + b and ‖Rθ‖² = λ‖w‖², where ZᵀMZ + RᵀR = I and M holds the row weights."""

    Z: Floats  # (n, p); with an intercept, its first column is constant
    R: Floats  # (d, p), or (n, p) for some wide X
    to_coef: Floats  # (d, p): w = to_coef @ θ
    to_intercept: Floats  # (p,): b = to_intercept @ θ


def whiten(X: Floats, weights: Floats, penalty: float, fit_intercept: bool) -> Whitened:
    """Centre, scale and decorrelate the features, and drop directions in which they do not vary."""
    (n, d), first = X.shape, int(fit_intercept)
    Z = np.empty((n, first + d), order="F")  # the only copy of X
    columns, means = Z[:, first:], np.zeros(d)
    columns[:] = X
    if fit_intercept:
        centre_in_place(columns, means, weights)
    # Centring keeps the rounding error of a large mean. In these units it stays within the slack.
    total, slack = weights.sum(), max(n, d, 100)
    least = np.maximum(4 / slack * np.abs(means), np.sqrt(penalty / total))
    units = np.maximum(np.maximum(columns.max(axis=0), -columns.min(axis=0)), least)
    units[units == 0] = 1

    if n < d and units.max() < 1e4 * np.sqrt(penalty / total):
        # A penalty keeps w in the span of the rows. Unless it is so weak that rounding could tilt
        # that span, n coordinates within it will do.
        span, triangle = qr(columns.T, mode="economic", check_finite=False)
        Z, R, to_span, to_intercept = whiten(triangle.T, weights, penalty, fit_intercept)
        to_coef = span @ to_span
        return Whitened(Z, R, to_coef, to_intercept - means @ to_coef)

    columns /= units
    prior = np.sqrt(penalty) / units
    basis = _white_basis(columns, np.sqrt(weights), prior, slack * EPSILON)
    p = first + basis.shape[1]
    for rows in blocks(n, d, at_least=d):
        Z[rows, first:p] = (basis.T @ columns[rows].T).T
    to_coef = np.zeros((d, p))
    to_coef[:, first:] = basis / units[:, None]
    to_intercept = -means @ to_coef
    Z[:, :first] = to_intercept[:first] = 1 / np.sqrt(total)
    return Whitened(Z[:, :p], np.sqrt(penalty) * to_coef, to_coef, to_intercept)


def _white_basis(columns: Floats, roots: Floats, prior: Floats, rounding: float) -> Floats:
    """A basis that makes the columns, with rows scaled by `roots`, and the prior orthonormal."""
    squares = weighted_gram(columns, roots[None])
    squares.flat[:: len(prior) + 1] += prior**2
    size = max(squares.trace(), roots @ roots)
    factor, failed = dpotrf(squares)  # Cholesky's
    if not failed and dpocon(factor, size)[0] > 1e-7:  # 1 / condition
        return dtrtri(factor, overwrite_c=True)[0]
    # The squares have lost too many digits. The small triangle of a QR factorization keeps them.
    triangle = qr(columns * roots[:, None], overwrite_a=True, mode="raw", check_finite=False)[1]
    _, s, Vt = np.linalg.svd(np.vstack([triangle, np.diag(prior)]), full_matrices=False)
    varies = np.linalg.norm(triangle @ Vt.T, axis=0) > rounding * max(s[0], np.linalg.norm(roots))
    return Vt[varies].T / s[varies]
