"""How much a fitted model relies on each attribute, to tell when too much is missing for a call."""

from typing import Any

import numpy as np

from roughdx.tables.likeness import spread

_ROWS, _WIDEST = 100, 200


def reliance(estimator: Any, X: np.ndarray | None, width: int) -> np.ndarray:
    """Shares that add up to one: how far the probabilities move when an attribute is left out.

    Without training rows, or with very many attributes, all that the model reads count alike.
    """
    members = getattr(estimator, "fitted_", {"": estimator}).values()
    used = np.unique(np.concatenate([member.preparer_.columns_ for member in members]))
    moved = np.zeros(width)
    if X is not None and len(used) <= _WIDEST:
        rows = X[spread(len(X), _ROWS)]
        blanked = np.repeat(rows[None], len(used) + 1, axis=0)
        blanked[np.arange(len(used)), :, used] = np.nan
        scores = estimator.predict_proba(blanked.reshape(-1, width)).reshape(*blanked.shape[:2], -1)
        moved[used] = np.abs(scores[:-1] - scores[-1]).sum(axis=(1, 2))
    if not moved.any():
        moved[used] = 1
    return moved / moved.sum()
