"""What a new intercept and slope would gain on external cases that did not fit them."""

from collections.abc import Mapping

import numpy as np

from roughdx.analyses.clinical_use.calibration import BY_PATIENT, weighted_columns
from roughdx.analyses.comparison.performance import MODEL, ends, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import log_odds
from roughdx.evaluation.comparison import Difference, patient_variance
from roughdx.evaluation.metrics.brier import squared_errors
from roughdx.evaluation.metrics.metric import PredictionArrays
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import stratified_group_folds
from roughdx.methods.numerics.platt import fit_sigmoids, memberships, probabilities
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

FOLDS, MIN_PATIENTS_PER_CLASS = 5, 10
_UPDATE = "From all external cases: the new log odds are the intercept plus slope times the old."
COLUMNS = {
    "model": MODEL,
    "folds": Column("Folds", "count", "Of the external patients."),
    "before": Column("Brier score before", "error", "Of the saved model, on the external cases."),
    "after": Column(
        "Brier score after",
        "error",
        "Each external case is recalibrated by a line from the others of {folds} folds.",
    ),
    **with_ends("gain", Column("Gained", "error", "{before} less {after}."), BY_PATIENT),
    "verdict": Column(
        "Advice", "text", "To recalibrate only if even the lower end, {gain_low}, is a gain."
    ),
    "intercept": Column("New intercept", "ratio", _UPDATE),
    "slope": Column("New slope", "ratio", _UPDATE),
}


def recalibrated(predictions: Predictions, fold: np.ndarray) -> np.ndarray:
    """Return each fold's probabilities after a recalibration fitted on the other folds."""
    odds, members = (
        _log_odds(predictions),
        memberships(predictions.truth, predictions.arrays.classes),
    )
    scores = np.empty(predictions.scores.shape)
    for test in fold == np.unique(fold)[:, None]:
        lines = fit_sigmoids(odds[:, ~test], members[:, ~test], predictions.weights[~test])
        scores[test] = probabilities(odds[:, test], lines)
    return scores


def _log_odds(predictions: Predictions) -> np.ndarray:
    return log_odds(predictions.scores[:, list(predictions.arrays.scored)].T)


def recalibration_table(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], seed: int
) -> Table:
    """Compare each model's external Brier score before and after recalibration.

    The table is empty unless each class has `MIN_PATIENTS_PER_CLASS` patients.
    """
    outcome, labels = outcome_of(cases), range(len(cases.classes))
    weighted = weighted_columns(COLUMNS, outcome, "before", "after", "intercept", "slope")
    table = Table("external_recalibration", weighted)
    sizes = (len(np.unique(cases.groups[outcome.known & (outcome.y == k)])) for k in labels)
    if min(sizes) < MIN_PATIENTS_PER_CLASS:
        return table
    seed = seed_for(seed, "recalibration")
    fold = stratified_group_folds(outcome.strata, cases.groups, FOLDS, seed)
    patients = np.unique(cases.groups, return_inverse=True)[1]
    for model, held_out in predictions.items():
        if model == NO_SKILL:
            continue
        arrays = held_out.arrays
        before = squared_errors(arrays)
        after = squared_errors(
            PredictionArrays(held_out.truth, held_out.predicted, recalibrated(held_out, fold))
        )
        gain = arrays.mean(before - after)
        influence = np.bincount(patients, arrays.influence(before - after))
        gained = Difference(gain, np.sqrt(patient_variance(influence)), len(influence) - 1)
        cells = {"model": model, "folds": FOLDS, "before": arrays.mean(before)}
        cells["after"] = arrays.mean(after)
        cells["verdict"] = "recalibrate" if gained.low > 0 else "no clear gain"
        cells |= {"gain": gain} | ends("gain", *gained.ends())
        if outcome.is_binary:
            ((cells["slope"], cells["intercept"]),) = fit_sigmoids(
                _log_odds(held_out), held_out.truth[None] == 1, arrays.weights
            )
        table.add(f"{study}.{model}.external.recalibration", cells, [f"model/{model}"])
    return table
