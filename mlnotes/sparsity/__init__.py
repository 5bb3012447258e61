"""Sparse linear models, and the penalties that shrink a fit."""

from mlnotes.sparsity.active_set import active_set, descend
from mlnotes.sparsity.bolasso import bootstrap_lasso
from mlnotes.sparsity.fusion import fused_admm, fused_lasso, grid_edges
from mlnotes.sparsity.group_lasso import GroupLasso, block_descent, block_threshold
from mlnotes.sparsity.laplace_prior import bayesian_lasso, laplace_gibbs
from mlnotes.sparsity.lasso import ElasticNet, Lasso, enet_path, lasso_path, soft_threshold
from mlnotes.sparsity.least_angle import lars, lars_path, next_knots
from mlnotes.sparsity.model_enumeration import ModelPosterior, bic_posterior, exact_posterior
from mlnotes.sparsity.model_sampling import bernoulli_gaussian_gibbs, collapsed_gibbs
from mlnotes.sparsity.ridge import Ridge, ridge_path
from mlnotes.sparsity.shooting import (
    CoordinateLasso,
    coordinate_descent,
    coordinate_order,
    kkt_violations,
)
from mlnotes.sparsity.spike_and_slab import SpikeAndSlab
from mlnotes.sparsity.squared_loss import SquaredLoss
from mlnotes.sparsity.tikhonov import difference_matrix, tikhonov

__all__ = [
    "CoordinateLasso",
    "ElasticNet",
    "GroupLasso",
    "Lasso",
    "ModelPosterior",
    "Ridge",
    "SpikeAndSlab",
    "SquaredLoss",
    "active_set",
    "bayesian_lasso",
    "bernoulli_gaussian_gibbs",
    "bic_posterior",
    "block_descent",
    "block_threshold",
    "bootstrap_lasso",
    "collapsed_gibbs",
    "coordinate_descent",
    "coordinate_order",
    "descend",
    "difference_matrix",
    "enet_path",
    "exact_posterior",
    "fused_admm",
    "fused_lasso",
    "grid_edges",
    "kkt_violations",
    "laplace_gibbs",
    "lars",
    "lars_path",
    "lasso_path",
    "next_knots",
    "ridge_path",
    "soft_threshold",
    "tikhonov",
]
