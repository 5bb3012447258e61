"""Kernel functions and the methods built on them."""

from mlnotes.kernels.bandwidth import likelihood_bandwidth, rule_of_thumb
from mlnotes.kernels.bumps import kernel_sd, smoothing_kernel
from mlnotes.kernels.choice import Kernel, make_kernel
from mlnotes.kernels.density import KernelDensity
from mlnotes.kernels.functions import (
    cosine_kernel,
    gaussian_kernel,
    linear_kernel,
    polynomial_kernel,
    rbf_kernel,
)
from mlnotes.kernels.gram import centre_gram, squared_kernel_distances
from mlnotes.kernels.kernel_pca import KernelPCA
from mlnotes.kernels.kernel_regression import NadarayaWatson
from mlnotes.kernels.machines import KernelMachineClassifier, KernelMachineRegressor
from mlnotes.kernels.minimal_optimization import SMOLimits, SMOState, smo, smo_state, smo_step
from mlnotes.kernels.neighbours import KernelNeighborsClassifier
from mlnotes.kernels.sparse_logistic import l1_logistic, lasso_newton_step
from mlnotes.kernels.strings import string_kernel, substring_counts
from mlnotes.kernels.support_vectors import SVC, SVR

__all__ = [
    "Kernel",
    "KernelDensity",
    "KernelMachineClassifier",
    "KernelMachineRegressor",
    "KernelNeighborsClassifier",
    "KernelPCA",
    "NadarayaWatson",
    "SMOLimits",
    "SMOState",
    "SVC",
    "SVR",
    "centre_gram",
    "cosine_kernel",
    "gaussian_kernel",
    "kernel_sd",
    "l1_logistic",
    "lasso_newton_step",
    "likelihood_bandwidth",
    "linear_kernel",
    "make_kernel",
    "polynomial_kernel",
    "rbf_kernel",
    "rule_of_thumb",
    "smo",
    "smo_state",
    "smo_step",
    "smoothing_kernel",
    "squared_kernel_distances",
    "string_kernel",
    "substring_counts",
]
