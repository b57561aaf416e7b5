"""Which models could be the best: Hsu's multiple comparisons with the best."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, roots_hermitenorm, stdtrit

from roughdx.evaluation.comparison import ALPHA, Difference, difference
from roughdx.evaluation.estimates import Estimate


@cache
def critical_value(rivals: int, freedom: int) -> float:
    """Dunnett's, one-sided, for gaps that share one model and so have a correlation of a half.

    It is found for normal gaps, and moved to the same tail of Student's t.

    >>> round(critical_value(1, 10**6), 2), round(critical_value(9, 10**6), 2)
    (1.64, 2.42)
    """
    shared, weights = roots_hermitenorm(40)

    def missed(reach: float) -> float:
        return 1 - np.average(ndtr(reach * np.sqrt(2) + shared) ** rivals, weights=weights) - ALPHA

    return float(stdtrit(freedom, ndtr(brentq(missed, 1, 6, xtol=1e-14))))


def _reach(gap: Difference, rivals: int) -> float:
    return critical_value(rivals, gap.freedom) * gap.error


def is_clearly_above(first: Estimate, second: Estimate, rivals: int) -> bool:
    """When `second` is compared with this many models."""
    gap = difference(first, second)
    return gap.value > _reach(gap, rivals) + 1e-12


def could_be_best(merits: Mapping[str, Estimate]) -> list[str]:
    """Those that no other is clearly above. Higher merits are better."""
    return [
        name
        for name, own in merits.items()
        if not any(
            is_clearly_above(merits[rival], own, len(merits) - 1)
            for rival in merits.keys() - {name}
        )
    ]


def shortfall(merits: Mapping[str, Estimate], name: str) -> float:
    """The most by which this model could be behind the best."""
    gaps = [difference(rival, merits[name]) for key, rival in merits.items() if key != name]
    return max([0, *(gap.value + _reach(gap, len(gaps)) for gap in gaps)])
