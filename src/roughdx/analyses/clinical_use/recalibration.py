"""What a new intercept and slope would gain on external cases that did not fit them."""

from collections.abc import Mapping

import numpy as np

from roughdx.analyses.clinical_use.calibration import BY_PATIENT
from roughdx.analyses.comparison.performance import MODEL, ends, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import log_odds
from roughdx.evaluation.comparison import Difference, patient_variance
from roughdx.evaluation.metrics.brier import squared_errors
from roughdx.evaluation.metrics.metric import PredictionArrays, ratio_influence
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import independent_cases, stratified_group_folds
from roughdx.methods.numerics.platt import fit_sigmoids, memberships, probabilities
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

FOLDS, FEWEST = 5, 10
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
    "intercept": Column("New intercept", "ratio", _UPDATE),
    "slope": Column("New slope", "ratio", _UPDATE),
}


def recalibrated(made: Predictions, fold: np.ndarray) -> np.ndarray:
    odds, members = _odds(made), memberships(made.truth, made.arrays.classes)
    scores = np.empty(made.scores.shape)
    for test in fold == np.unique(fold)[:, None]:
        scores[test] = probabilities(odds[:, test], fit_sigmoids(odds[:, ~test], members[:, ~test]))
    return scores


def _odds(made: Predictions) -> np.ndarray:
    return log_odds(made.scores[:, list(made.arrays.scored)].T)


def recalibration_table(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], seed: int
) -> Table:
    """It has no row unless each class has `FEWEST` patients."""
    table = Table("external_recalibration", COLUMNS)
    if independent_cases(cases).min() < FEWEST:
        return table
    fold = stratified_group_folds(cases.y, cases.groups, FOLDS, seed_for(seed, "recalibration"))
    patients = np.unique(cases.groups, return_inverse=True)[1]
    for model, made in ((name, one) for name, one in predictions.items() if name != NO_SKILL):
        before = squared_errors(made.arrays)
        after = squared_errors(
            PredictionArrays(made.truth, made.predicted, recalibrated(made, fold))
        )
        gain = (before - after).mean()
        influence = np.bincount(patients, ratio_influence(before - after))
        gained = Difference(gain, np.sqrt(patient_variance(influence)), len(influence) - 1)
        cells = {"model": model, "folds": FOLDS, "before": before.mean(), "after": after.mean()}
        cells |= {"gain": gain} | ends("gain", *gained.ends())
        if len(cases.classes) == 2:
            ((cells["slope"], cells["intercept"]),) = fit_sigmoids(
                _odds(made), made.truth[None] == 1
            )
        table.add(f"{study}.{model}.external.recalibration", cells, [f"model/{model}"])
    return table
