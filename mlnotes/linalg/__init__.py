"""Linear systems, factorizations, eigenvectors and the ranking of graphs."""

from mlnotes.linalg.hubs_and_authorities import HitsState, HubMatrix, hits, reinforce
from mlnotes.linalg.jacobi import jacobi_svd
from mlnotes.linalg.linear_systems import SolutionSet, inv, solution_set
from mlnotes.linalg.link_matrix import follow_probabilities
from mlnotes.linalg.low_rank import low_rank_approximation
from mlnotes.linalg.lu_factorization import LUState, lu, lu_steps, solve
from mlnotes.linalg.pca import PCA
from mlnotes.linalg.power_method import (
    PowerState,
    deflation,
    dominant_eigenpair,
    eigsh,
    power_iteration,
)
from mlnotes.linalg.principal_axes import axes_by_eigenvectors
from mlnotes.linalg.qr_factorization import QRState, householder, lstsq, qr
from mlnotes.linalg.random_surfer import SurferState, pagerank, surf
from mlnotes.linalg.row_reduction import RowOperation, RowState, row_reduce, rref
from mlnotes.linalg.triangular import solve_triangular

__all__ = [
    "HitsState",
    "HubMatrix",
    "LUState",
    "PCA",
    "PowerState",
    "QRState",
    "RowOperation",
    "RowState",
    "SolutionSet",
    "SurferState",
    "axes_by_eigenvectors",
    "deflation",
    "dominant_eigenpair",
    "eigsh",
    "follow_probabilities",
    "hits",
    "householder",
    "inv",
    "jacobi_svd",
    "low_rank_approximation",
    "lstsq",
    "lu",
    "lu_steps",
    "pagerank",
    "power_iteration",
    "qr",
    "reinforce",
    "row_reduce",
    "rref",
    "solution_set",
    "solve",
    "solve_triangular",
    "surf",
]
