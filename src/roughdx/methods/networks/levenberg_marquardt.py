"""Levenberg-Marquardt training: Gauss-Newton steps, damped until they lower the objective."""

import numpy as np

from roughdx.methods.limits import LM_MAX_ROWS, LM_MAX_WEIGHTS
from roughdx.methods.networks.cholesky import solve, solve_cost
from roughdx.methods.networks.forward import population_errors
from roughdx.methods.networks.jacobian import normal_equations, normal_equations_cost
from roughdx.methods.networks.objective import objective
from roughdx.methods.networks.tiles import Batch, Nodes

_FIRST_DAMPING, _LEAST_DAMPING, _MOST_DAMPING = 1.0, 1e-9, 1e9
_DAMPING_FACTOR = 4.0
# Converged: no weight moves the objective by more than this per unit.
_FLAT = 1e-5


def check_size(weights: int, rows: int) -> None:
    for count, limit, what in (weights, LM_MAX_WEIGHTS, "weights"), (rows, LM_MAX_ROWS, "rows"):
        if count > limit:
            raise ValueError(
                f"trainer='levenberg_marquardt' takes at most {limit} {what}, not {count}. "
                "Use trainer='adaptive' or 'momentum', which have no limit."
            )


def levenberg_marquardt(
    weights: np.ndarray, batch: Batch, nodes: Nodes, epochs: int, weight_decay: float
) -> tuple[np.ndarray, int]:
    """Train `weights` in place. Return the errors, and the weight-by-row visits spent.

    The errors are those before the first epoch and after each. Training stops once the objective
    is flat or no step lowers it, and the last error then stands for the remaining epochs.
    """
    check_size(len(weights), batch.rows)

    def measure(point: np.ndarray) -> tuple[float, float]:
        error = population_errors(point[None], batch, nodes)[0]
        return error, objective(error, point, weight_decay, batch.rows)

    error, lowest = measure(weights)
    errors, damping = np.full(epochs + 1, error), _FIRST_DAMPING
    work = one_pass = len(weights) * batch.rows
    for epoch in range(epochs):
        jtj, jtr = normal_equations(weights, batch, nodes)
        work += normal_equations_cost(batch, nodes)
        uphill = jtr + weight_decay * weights
        if 2 * np.abs(uphill).max() / batch.rows < _FLAT:
            break
        while damping <= _MOST_DAMPING:
            step = -uphill
            work += solve_cost(len(weights))
            if solve(jtj, weight_decay + damping, step):
                error, reached = measure(weights + step)
                work += one_pass
                if reached < lowest:
                    break
            damping *= _DAMPING_FACTOR
        else:
            break
        weights += step
        lowest, errors[epoch + 1 :] = reached, error
        damping = max(damping / _DAMPING_FACTOR, _LEAST_DAMPING)
    return errors, work
