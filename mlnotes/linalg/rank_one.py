"""Subtracting an outer product, which is where every elimination spends its time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.blas import dger


def subtract_outer(M: NDArray[Any], u: NDArray[Any], v: NDArray[Any]) -> None:
    """M -= np.outer(u, v). On a block of floats, BLAS does it without forming the product."""
    if M.dtype == float and M.size and M.flags.carray:
        dger(-1.0, v.copy(), u.copy(), a=M.T, overwrite_a=True)  # copies: they may be parts of M
    else:
        M -= np.outer(u, v)
