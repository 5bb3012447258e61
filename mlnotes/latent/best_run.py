"""Running EM from several starts, each until it stops climbing, and keeping the highest."""

import warnings
from collections.abc import Iterable, Iterator
from typing import Protocol, TypeVar

from sklearn.exceptions import ConvergenceWarning

from mlnotes.core import check_count, check_number


class Climbing(Protocol):
    @property
    def objective(self) -> float: ...


State = TypeVar("State", bound=Climbing)


def climb(
    state: State, later: Iterator[State], least_gain: float, max_iter: int
) -> tuple[State, int, bool]:
    """Where a run ends, its number of steps, and whether the last gained under `least_gain`."""
    for step in range(1, max_iter + 1):
        before, state = state.objective, next(later)
        if abs(state.objective - before) < least_gain:
            return state, step, True
    return state, max_iter, False


def best_run(
    runs: Iterable[Iterator[State]], n: float, tol: float, max_iter: int
) -> tuple[State, int, bool]:
    """The best run's last state, its number of steps, and whether it converged.

    A run has converged when a step gains less than `tol` for each of the `n` observations.
    """
    least_gain = n * check_number(tol, "tol", at_least=0)
    max_iter = check_count(max_iter, "max_iter", at_least=1)
    climbs = (climb(next(states), states, least_gain, max_iter) for states in runs)
    last, steps, converged = max(climbs, key=lambda run: run[0].objective)
    if not converged:
        message = f"EM did not converge in {max_iter} steps. Raise the limit on steps, or tol."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return last, steps, converged
