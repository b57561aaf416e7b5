"""The verdict on a model in new patients. docs/validate.md has the reasons."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from roughdx.evaluation.comparison import ALPHA
from roughdx.evaluation.influence import Figure
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions

HOLDS, DRIFTED, TOO_FEW = "holds", "has drifted", "too few cases to tell"
# A smaller change is not called drift, however many patients show it.
LEAST_INTERCEPT, LEAST_SLOPE, LEAST_AUC = 0.25, 0.2, 0.03
# A model holds only if doubled odds would have been found this often.
POWER = 0.8
# With fewer patients in a class, the intervals of the slope and the AUC are too rough to test.
FEWEST_IN_CLASS = 20


@dataclass(frozen=True)
class Verdict:
    """`reasons` say what has drifted, and `needed` is the number of cases that could tell."""

    verdict: str
    reasons: list[str]
    needed: int | None = None


def judge(
    new: Mapping[str, Figure],
    development: Mapping[str, Figure],
    predictions: Predictions,
    outcome: Outcome,
    patients: np.ndarray,
    verdicts: int = 1,
) -> Verdict:
    """Test the intercepts, the slope and the AUC, sharing 5% among them and among `verdicts`."""
    critical = float(ndtri(1 - ALPHA / (2 * (len(outcome.scored) + 2) * verdicts)))
    fewest = min(
        len(np.unique(patients[outcome.known & (outcome.y == label)]))
        for label in range(len(outcome.classes))
    )
    reasons, widest = [], 0.0
    for label in outcome.scored:
        name = "intercept" if outcome.is_binary else f"intercept.{label + 1}"
        risk = predictions.scores[:, label]
        # A few events can look alike by chance, so the error is at least what the risks imply.
        implied = 1 / math.sqrt(max((risk * (1 - risk)).sum(), 1))
        error = max(_error(new[name]), implied)
        widest = max(widest, error)
        change, error = _change(new[name].value, error, 0, development.get(name))
        if abs(change) > max(LEAST_INTERCEPT, critical * error):
            way = "low" if change > 0 else "high"
            reasons.append(f"the risks of “{outcome.classes[label]}” are too {way}")
    if fewest >= FEWEST_IN_CLASS:
        reasons += _faults_of_ranking(new, development, critical)
    if reasons:
        return Verdict(DRIFTED, reasons)
    precise_enough = math.log(2) / (critical + float(ndtri(POWER)))
    growth = max((widest / precise_enough) ** 2, FEWEST_IN_CLASS / fewest)
    if growth <= 1:
        return Verdict(HOLDS, [])
    return Verdict(TOO_FEW, [], 10 * math.ceil(growth * len(patients) / 10))


def _faults_of_ranking(
    new: Mapping[str, Figure], development: Mapping[str, Figure], critical: float
) -> Iterator[str]:
    # Hazards need not be proportional, so the slope at the horizon is the one that is tested.
    name = "horizon_slope" if "horizon_slope" in new else "slope"
    if slope := new.get(name):
        change, error = _change(slope.value, _error(slope), 1, development.get(name))
        if abs(change) > max(LEAST_SLOPE, critical * error):
            yield f"the risks are too {'cautious' if change > 0 else 'extreme'}"
    if before := development.get("auc"):
        error = math.hypot(_error(new["auc"]), _error(before))
        if before.value - new["auc"].value > max(LEAST_AUC, critical * error):
            yield "it tells the classes apart less well than in development"


def _change(value: float, error: float, ideal: float, before: Figure | None) -> tuple[float, float]:
    """How far a figure lies beyond both its ideal and its value in development, with the error."""
    if before is None:
        return value - ideal, error
    nearest = float(np.median([value, ideal, before.value]))
    return value - nearest, math.hypot(error, _error(before))


def _error(figure: Figure) -> float:
    return (figure.high - figure.low) / (2 * float(ndtri(1 - ALPHA / 2)))
