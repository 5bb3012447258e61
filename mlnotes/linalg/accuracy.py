"""When the solvers tell their caller that rounding has eaten the answer."""

import warnings

from scipy.linalg import LinAlgWarning


def warn_if_inaccurate(relative_error: float) -> None:
    """Warn if an estimate of the error leaves fewer than four correct digits."""
    if relative_error > 1e-4:
        warnings.warn(
            f"Rounding may have changed the solution by {relative_error:.0e} of its size: "
            "the problem is ill-conditioned for the precision of its data, or entries grew "
            "during the factorization.",
            LinAlgWarning,
            stacklevel=4,
        )
