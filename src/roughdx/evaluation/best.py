"""Which models could be the best: Hsu's multiple comparisons with the best."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtr, roots_hermitenorm, stdtrit

from roughdx.evaluation.comparison import ALPHA, difference
from roughdx.evaluation.estimates import Estimate

ROUNDING = 1e-12


@cache
def critical_value(rivals: int, degrees_of_freedom: float) -> float:
    """Dunnett's one-sided critical value for comparing one model with `rivals` others.

    The differences share one model, so their correlation is a half. The value is found for normal
    differences, and moved to the same tail of Student's t.

    >>> round(critical_value(1, 10**6), 2), round(critical_value(9, 10**6), 2)
    (1.64, 2.42)
    """
    shared, weights = roots_hermitenorm(40)

    def missed(margin: float) -> float:
        return 1 - np.average(ndtr(margin * np.sqrt(2) + shared) ** rivals, weights=weights) - ALPHA

    return float(stdtrit(degrees_of_freedom, ndtr(brentq(missed, 1, 6, xtol=1e-14))))


def adjusted_interval(first: Estimate, second: Estimate, rivals: int) -> tuple[float, float]:
    """The interval of `first` minus `second`, adjusted for comparisons with `rivals` models.

    Each end is a one-sided bound that holds for all those comparisons together.
    """
    gap = difference(first, second)
    margin = critical_value(rivals, gap.degrees_of_freedom) * gap.error
    return gap.value - margin, gap.value + margin


def is_clearly_above(first: Estimate, second: Estimate, rivals: int) -> bool:
    return adjusted_interval(first, second, rivals)[0] > ROUNDING


def gap_to_best(merits: Mapping[str, Estimate], name: str) -> tuple[float, float]:
    """The least and the most by which this model is behind the best. Higher merits are better."""
    rivals = [merit for rival, merit in merits.items() if rival != name]
    bounds = [adjusted_interval(rival, merits[name], len(rivals)) for rival in rivals]
    least, most = np.max([(0, 0), *bounds], axis=0)
    return float(least if least > ROUNDING else 0), float(most)


def ordered_gaps(merits: Mapping[str, Estimate], baseline: str | None = None) -> dict[str, float]:
    """The least by which each model is behind the best, never more for a better score.

    Hsu's bound is lower for an erratic model than for a steady one with a better score. So a bound
    is lowered to that of any model that scores worse, which leaves it a valid bound. A clear
    comparison with `baseline` is never undone in this way: it holds for all below the loser too.
    """
    names = sorted(merits, key=lambda name: -merits[name].value)
    bounds = np.array([gap_to_best(merits, name)[0] for name in names])
    settled = np.zeros(len(names))
    if baseline is not None:
        for place, name in enumerate(names):
            behind = adjusted_interval(merits[baseline], merits[name], len(names) - 1)[0]
            settled[place] = bounds[place] if name == baseline else behind * (behind > ROUNDING)
    bounds = np.maximum(bounds, np.maximum.accumulate(settled))
    lowered = np.minimum.accumulate(bounds[::-1])[::-1]
    return {name: abs(float(bound)) for name, bound in zip(names, lowered, strict=True)}


def could_be_best(merits: Mapping[str, Estimate], baseline: str | None = None) -> list[str]:
    """The models from the best score down to the last that no other is clearly better than."""
    return [name for name, least in ordered_gaps(merits, baseline).items() if least == 0]
