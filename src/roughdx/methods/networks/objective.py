"""What every trainer minimises."""

import numpy as np

from roughdx.methods.compiled import kernel


@kernel
def objective(error: float, weights: np.ndarray, weight_decay: float, rows: int) -> float:
    """The squared error per row plus the weight decay."""
    squares = 0.0
    for i in range(len(weights)):
        squares += weights[i] * weights[i]
    return error + weight_decay * squares / rows
