"""Subtracting an outer product, which is where every elimination spends its time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dger


def subtract_outer(M: NDArray[Any], u: NDArray[Any], v: NDArray[Any]) -> None:
    """M -= np.outer(u, v). On a block of floats, BLAS does it without forming the product."""
    if M.dtype == float and M.size and M.flags.carray:
        # Copies, since they may be parts of M. The ones set the strides and allow overwriting.
        dger(-1.0, v.copy(), u.copy(), 1, 1, M.T, 1, 1, 1)
    else:
        M -= np.outer(u, v)
