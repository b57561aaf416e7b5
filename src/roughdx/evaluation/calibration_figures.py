"""Calibration statistics with their intervals, for classes and for follow-up."""

from collections.abc import Iterable

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration_hazards import has_hazard_slope, linearized_hazard_slope
from roughdx.evaluation.comparison import Difference, patient_variance
from roughdx.evaluation.estimates import patient_codes
from roughdx.evaluation.influence import Figure, figures
from roughdx.evaluation.observed import follow_up_of
from roughdx.evaluation.outcome import Outcome, TimedOutcome
from roughdx.evaluation.predictions import Predictions


def calibration_figures(
    predictions: Predictions, cases: Cases, outcome: Outcome, names: Iterable[str], label: int
) -> dict[str, Figure]:
    """The named statistics of one class. Where hazards have a slope, it is the `slope`."""
    statistics = figures(predictions, cases, names, [label])
    if (
        "slope" in statistics
        and isinstance(outcome, TimedOutcome)
        and has_hazard_slope(outcome.follow_up)
    ):
        statistics["horizon_slope"] = statistics["slope"]
        statistics["slope"] = _hazard_slope(predictions, outcome, patient_codes(predictions, cases))
    return statistics


def _hazard_slope(predictions: Predictions, outcome: TimedOutcome, patients: np.ndarray) -> Figure:
    follow_up, risk = follow_up_of(predictions, outcome), predictions.scores[:, 1]
    repeats, influence = predictions.line_groups("repeat"), np.zeros(len(risk))
    slopes = np.empty(len(repeats))
    for repeat, lines in enumerate(repeats):
        slopes[repeat], influence[lines] = linearized_hazard_slope(follow_up[lines], risk[lines])
    influence = np.bincount(patients, influence) / len(repeats)
    value, error = float(slopes.mean()), np.sqrt(patient_variance(influence))
    return Figure(value, *Difference(value, error, len(influence) - 1).ends())
