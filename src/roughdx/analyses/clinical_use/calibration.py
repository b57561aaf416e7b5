"""Whether the models' probabilities come true."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import product
from typing import Any

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, ends, scheme_names, with_ends
from roughdx.analyses.follow_up.summary import estimator
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import SUREST
from roughdx.evaluation.calibration_curve import integrated_calibration_index, smooth_curve
from roughdx.evaluation.calibration_figures import calibration_figures
from roughdx.evaluation.calibration_hazards import has_hazard_slope
from roughdx.evaluation.estimates import patient_codes
from roughdx.evaluation.influence import Figure
from roughdx.evaluation.outcome import Outcome, TimedOutcome, outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

FAR_SLOPE, FAR_INTERCEPT = 1.25, 0.25
ODDS = f"Probabilities are kept {SUREST:g} from the ends. Within each repeat, then averaged."
CLASS = Column("Class", "name")
BY_PATIENT = "It is from each patient's influence on the figure, over all their rows and repeats."
HAZARD_SLOPE = (
    "Of a Cox regression of the time to {truth}, up to the horizon, on the complementary log-log "
    f"of its risk. {ODDS}"
)
BOTH_SLOPES = "Hazards need not be proportional, so the slope at the horizon must be as far off."
LINE = {
    "slope": Column(
        "Slope", "ratio", f"Of a logistic regression of {{truth}} on its log odds. {ODDS}"
    ),
    "intercept": Column(
        "Intercept", "ratio", f"The shift of the log odds that makes their mean right. {ODDS}"
    ),
}
SUMMARY = {
    "model": MODEL,
    "truth": CLASS,
    "brier": Column(
        "Brier score", "error", "The mean squared error of the probability of {truth}."
    ),
    **with_ends("slope", LINE["slope"], BY_PATIENT),
    **with_ends("intercept", LINE["intercept"], BY_PATIENT),
    **with_ends(
        "observed_expected",
        Column(
            "Observed / expected",
            "ratio",
            "The number of {truth} cases, over the sum of its probabilities. Within each repeat, "
            "then averaged.",
        ),
        f"{BY_PATIENT} It is made on the log scale.",
    ),
    "ici": Column(
        "ICI",
        "number",
        "The integrated calibration index: how far the calibration curve of {truth} lies from the "
        "diagonal, as a mean over its points, each weighted by its share of the predictions.",
    ),
    "verdict": Column(
        "Fault",
        "text",
        f"Stated if the slope is beyond {FAR_SLOPE} times or over one, or the intercept beyond "
        f"{FAR_INTERCEPT} from zero, and its interval leaves out the ideal.",
    ),
}
SCALED_BRIER = Column(
    "Scaled Brier",
    "percent",
    "How far the Brier score of {brier} is below that of giving everyone the observed risk of "
    "these same cases, as a share of the latter. Some call it the index of prediction accuracy.",
)
IN_BIN = "predictions that give {truth} from {start} to {end}."
CURVE = {
    "model": MODEL,
    "truth": CLASS,
    "start": Column("From", "percent"),
    "end": Column("To", "percent"),
    "share": Column("Share of the predictions", "percent", f"The share of all {IN_BIN}"),
    "expected": Column("Predicted probability", "percent", f"The mean of the {IN_BIN}"),
    "reach": Column(
        "Reach of the smoother",
        "percent",
        "Predictions within this distance of {expected} count towards the curve's height there.",
    ),
    **with_ends(
        "observed",
        Column(
            "Observed share",
            "percent",
            "The smoothed share of {truth} cases at a probability of {expected}: the height of a "
            "line fitted to the predictions within {reach} of it, of which the nearest count most.",
        ),
        "Clopper and Pearson's, for the number of patients that the height is worth. A patient's "
        "rows and repeats count as one.",
    ),
}


def weighted_columns(
    columns: dict[str, Column], outcome: Outcome, *names: str
) -> dict[str, Column]:
    """Add to the definitions of the columns `names` how this outcome's cases are weighted."""
    return columns | {
        name: replace(columns[name], definition=columns[name].definition + outcome.weighting)
        for name in names
    }


def _columns(outcome: Outcome) -> tuple[dict[str, Column], dict[str, Column]]:
    """The columns of the summary and of the curve, with definitions that hold for this outcome."""
    if not isinstance(outcome, TimedOutcome):
        return SUMMARY, CURVE

    summary = weighted_columns(SUMMARY, outcome, "brier", "slope", "intercept")
    summary["scaled_brier"] = SCALED_BRIER
    summary["observed_expected"] = replace(
        SUMMARY["observed_expected"],
        definition=f"The risk of {{truth}} by the horizon, which is {estimator(outcome)}, over the "
        "mean predicted risk. Within each repeat, then averaged.",
    )
    if has_hazard_slope(outcome.follow_up):
        at_horizon = replace(summary["slope"], label="Slope at the horizon")
        summary |= with_ends("horizon_slope", at_horizon, BY_PATIENT)
        summary["slope"] = replace(SUMMARY["slope"], definition=HAZARD_SLOPE)
        fault = f"{SUMMARY['verdict'].definition} {BOTH_SLOPES}"
        summary["verdict"] = replace(SUMMARY["verdict"], definition=fault)
    return summary, weighted_columns(CURVE, outcome, "share", "expected", "observed")


def _fault(statistics: Mapping[str, Figure]) -> str | None:
    """Say in words how the risks are clearly miscalibrated, or return None if they are not."""
    shift = statistics["intercept"]
    slopes = [statistics[name] for name in ("slope", "horizon_slope") if name in statistics]
    slopes = slopes or [Figure(1, 1, 1)]
    faults = {
        "too low": shift.value > FAR_INTERCEPT and shift.low > 0,
        "too high": shift.value < -FAR_INTERCEPT and shift.high < 0,
        "too extreme": all(slope.value < 1 / FAR_SLOPE and slope.high < 1 for slope in slopes),
        "too cautious": all(slope.value > FAR_SLOPE and slope.low > 1 for slope in slopes),
    }
    return " and ".join(fault for fault, holds in faults.items() if holds) or None


def calibration_tables(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], external: bool = False
) -> list[Table]:
    (prefix, id_pattern), classes = scheme_names(study, external), cases.classes
    outcome = outcome_of(cases)
    summary_columns, curve_columns = _columns(outcome)
    summary = Table(f"{prefix}calibration", summary_columns)
    curve = Table(f"{prefix}calibration_curve", curve_columns)
    for (model, held_out), label in product(predictions.items(), outcome.scored):
        id, inputs = f"{id_pattern.format(model)}.calibration.{label + 1}", [f"model/{model}"]
        about = {"model": model, "truth": classes[label]}
        # With no skill, risks differ only by the folds' rounding, and their slope means nothing.
        names = ["intercept", "observed_expected", *([] if model == NO_SKILL else ["slope"])]
        positive, risk = held_out.truth == label, held_out.scores[:, label]
        weights, patients = held_out.weights, patient_codes(held_out, cases)
        cells: dict[str, Any] = {"brier": np.average((risk - positive) ** 2, weights=weights)}
        if "scaled_brier" in summary_columns:
            overall = np.average(positive, weights=weights)
            cells["scaled_brier"] = 1 - cells["brier"] / (overall * (1 - overall))
        statistics = calibration_figures(held_out, cases, outcome, names, label)
        for name, figure in statistics.items():
            cells |= {name: figure.value} | ends(name, figure.low, figure.high)
        if model == NO_SKILL:
            risk = np.full_like(risk, risk.mean())
        points = smooth_curve(risk, positive, weights, patients)
        cells |= {"ici": integrated_calibration_index(points), "verdict": _fault(statistics)}
        summary.add(id, about | cells, inputs)
        for number, point in enumerate(points, 1):
            cells = asdict(point) | ends("observed", point.low, point.high)
            if not point.is_publishable:
                cells["observed"] = None
            curve.add(f"{id}.bin.{number}", about | cells, inputs)
    return [summary, curve]
