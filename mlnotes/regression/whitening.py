"""New coordinates for a linear model, in which units, offsets and collinearity do no harm."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr

from mlnotes.core import EPSILON, Floats, centre


class Whitened(NamedTuple):
    """Zθ = Xw + b and ‖Rθ‖² = λ‖w‖², where ZᵀMZ + RᵀR = I and M holds the row weights."""

    Z: Floats  # (n, p); with an intercept, its first column is constant
    R: Floats  # (d, p)
    to_coef: Floats  # (d, p): w = to_coef @ θ
    to_intercept: Floats  # (p,): b = to_intercept @ θ


def whiten(X: Floats, weights: Floats, penalty: float, fit_intercept: bool) -> Whitened:
    """Centre, scale and rotate the features, and drop directions in which they do not vary."""
    n, d = X.shape
    columns, means = np.array(X, order="F"), np.zeros(d)
    if fit_intercept:
        means, columns = centre(columns, weights)
    # Centring keeps the rounding error of a large mean. In these units it stays within the slack.
    total, slack = weights.sum(), max(n, d, 100)
    least = np.maximum(4 * np.abs(means) / slack, np.sqrt(penalty / total))
    units = np.max([columns.max(axis=0), -columns.min(axis=0), least], axis=0)
    units[units == 0] = 1
    columns /= units
    prior = np.sqrt(penalty) / units
    basis = _white_basis(columns, weights, prior, slack * EPSILON)

    first = int(fit_intercept)
    Z = np.empty((n, first + basis.shape[1]), order="F")
    np.matmul(basis.T, columns.T, out=Z.T[first:])
    basis = np.hstack([np.zeros((d, first)), basis])
    to_coef = basis / units[:, None]
    to_intercept = -means @ to_coef
    Z[:, :first] = to_intercept[:first] = 1 / np.sqrt(total)
    return Whitened(Z, prior[:, None] * basis, to_coef, to_intercept)


def _white_basis(columns: Floats, weights: Floats, prior: Floats, rounding: float) -> Floats:
    """The axes of the weighted columns and the prior together, each divided by their length."""
    data = columns * np.sqrt(weights)[:, None]
    squares, V = np.linalg.eigh(data.T @ data + np.diag(prior**2))
    size = max(squares[-1], weights.sum())
    if squares[0] > 1e-6 * size:
        return V / np.sqrt(squares)
    # The squares have lost too many digits. The small triangle of a QR factorization keeps them.
    triangle = qr(data, overwrite_a=True, mode="raw", check_finite=False)[1]
    _, s, Vt = np.linalg.svd(np.vstack([triangle, np.diag(prior)]), full_matrices=False)
    varies = np.linalg.norm(triangle @ Vt.T, axis=0) > rounding * np.sqrt(size)
    return Vt[varies].T / s[varies]
