"""Whether a hazard ratio stays the same over the follow-up."""

import numpy as np
from scipy.special import ndtri
from scipy.stats import rankdata

from roughdx.methods.survival.cox import Cox

_ALPHA = 0.01
# From the first event to the last, in the log hazard ratio for one standard deviation.
_LEAST_DRIFT = 0.25


def clearly_drifting(
    parts: np.ndarray, time: np.ndarray, event: np.ndarray, patients: np.ndarray
) -> np.ndarray:
    """For each column of `parts`, which add up to the log hazard ratio, whether its effect changes.

    This is a test for a trend of the Schoenfeld residuals with the rank of the time, as Grambsch
    and Therneau's is. Its variance is taken over patients, and it allows for the number of parts by
    Bonferroni's rule. A change that is too small to matter does not count, however certain it is.
    """
    cox = Cox(parts, time, event)
    if len(cox.times) < 2 or not parts.size:
        return np.zeros(parts.shape[1], dtype=bool)
    residuals = cox.schoenfeld_residuals(np.ones(parts.shape[1]))
    residuals -= residuals.mean(axis=0)
    ranks = rankdata(time[cox.events]) / len(cox.events)
    ranks -= ranks.mean()
    pulls = np.zeros((patients.max() + 1, parts.shape[1]))
    np.add.at(pulls, patients[cox.events], ranks[:, None] * residuals)
    trend, error = np.abs(pulls.sum(axis=0)), np.sqrt(np.square(pulls).sum(axis=0))
    is_certain = trend > -ndtri(_ALPHA / 2 / parts.shape[1]) * error
    return is_certain & (trend > _LEAST_DRIFT * (ranks @ ranks) * residuals.std(axis=0))
