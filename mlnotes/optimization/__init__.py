"""Descent methods, and solvers for linear and quadratic programs."""

from mlnotes.optimization.active_set_method import active_set
from mlnotes.optimization.conjugate_directions import conjugate_gradient
from mlnotes.optimization.descent import (
    DescentState,
    backtrack,
    gradient_descent,
    newton,
    newton_direction,
)
from mlnotes.optimization.ellipsoid_method import EllipsoidState, ellipsoid, ellipsoid_cut
from mlnotes.optimization.interior_point_method import interior_point, interior_step
from mlnotes.optimization.linear_program import LinprogResult, linprog
from mlnotes.optimization.log_barrier import BarrierState, barrier, barrier_step
from mlnotes.optimization.method_of_multipliers import augmented_lagrangian, raise_prices
from mlnotes.optimization.quadratic_program import QPState, QuadraticProgram, check_program
from mlnotes.optimization.quadratic_solver import QuadprogResult, quadprog
from mlnotes.optimization.simplex_method import SimplexState, simplex
from mlnotes.optimization.tableau import Tableau, pivot, slack_tableau

__all__ = [
    "BarrierState",
    "DescentState",
    "EllipsoidState",
    "LinprogResult",
    "QPState",
    "QuadprogResult",
    "QuadraticProgram",
    "SimplexState",
    "Tableau",
    "active_set",
    "augmented_lagrangian",
    "backtrack",
    "barrier",
    "barrier_step",
    "check_program",
    "conjugate_gradient",
    "ellipsoid",
    "ellipsoid_cut",
    "gradient_descent",
    "interior_point",
    "interior_step",
    "linprog",
    "newton",
    "newton_direction",
    "pivot",
    "quadprog",
    "raise_prices",
    "simplex",
    "slack_tableau",
]
