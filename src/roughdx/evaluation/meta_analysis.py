"""Random-effects meta-analysis of a score across sites, with a prediction interval."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from roughdx.evaluation.comparison import ALPHA

FEWEST_SITES = 3


@dataclass(frozen=True)
class Pooled:
    mean: float
    ends: np.ndarray
    next_ends: np.ndarray


def pooled(values: np.ndarray, variances: np.ndarray) -> Pooled:
    """Pool the sites' values, with DerSimonian and Laird's variance between sites.

    The interval of the mean is Hartung and Knapp's, but never narrower than the plain one.
    """
    sites, weights = len(values), 1 / variances
    scatter = (weights * (values - np.average(values, weights=weights)) ** 2).sum()
    between = max(0, (scatter - sites + 1) / (weights.sum() - (weights**2).sum() / weights.sum()))
    weights = 1 / (variances + between)
    mean = np.average(values, weights=weights)
    variance = max(1, (weights * (values - mean) ** 2).sum() / (sites - 1)) / weights.sum()
    sides = np.array([ALPHA / 2, 1 - ALPHA / 2])
    return Pooled(
        float(mean),
        mean + stdtrit(sites - 1, sides) * np.sqrt(variance),
        mean + stdtrit(sites - 2, sides) * np.sqrt(variance + between),
    )
