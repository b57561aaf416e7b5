"""Score a saved model on new patients with outcomes. Nothing is fitted, and nothing is written."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from roughdx.analyses.clinical_use.calls import call_counts
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.external import shifted_attributes
from roughdx.data.tables.numbers import NumberReader
from roughdx.data.tables.spec import EVERY_COLUMN
from roughdx.data.tables.spelling import Names
from roughdx.errors import RoughdxError, choices
from roughdx.evaluation.drift import judge
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.influence import Figure
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.evaluation.validation import validation_figures
from roughdx.models.distributions import Shift, shifts
from roughdx.models.metadata import About
from roughdx.models.predicting import lacks_most, model_name, scored
from roughdx.models.saved import SavedModel
from roughdx.prediction.labelled import NewPatients
from roughdx.prediction.periods import groups_of
from roughdx.privacy import FEWEST_PATIENTS, published_count, rare_levels, suppress_small_cells

# These keys are in every result, and are null where the figure is undefined or withheld.
_ALWAYS = dict.fromkeys(("auc", "brier", "observed_expected", "slope"))
_COUNTS = ("wrong", "positives", "missed", "negatives", "false_alarms")
SMALL_GROUPS, WITHHELD = "(small groups)", "withheld"


def validate(model: SavedModel, patients: NewPatients, by: str | None = None) -> dict[str, Any]:
    """The results as `roughdx validate --json` prints them."""
    about, cases, new = model.about, patients.labelled.cases, patients.labelled.new
    scores = scored(model, cases.X, cases.rows)[0]
    lacking = int(lacks_most(about, cases.X).sum())
    result = {
        "model": model_name(about),
        "records": patients.labelled.records,
        **_scored(about, cases, scores, new.unseen),
        "threshold": about.threshold,
        "development": _flat(_development(about)) or None,
        "no_risk": published_count(lacking, cases.groups),
        "overlap": patients.overlap,
    }
    if not about.distributions:
        strange = shifted_attributes(about.schema, new, np.zeros(len(cases.features), bool))
        result["shifted"] = [
            asdict(Shift(name, f"mostly {way}")) for name, (way, _) in strange.items()
        ]
    return result | (_by_group(about, patients, scores, by) if by else {})


def _development(about: About) -> dict[str, Figure]:
    return {name: Figure(*ends) for name, ends in about.development.items()}


def _flat(found: dict[str, Figure]) -> dict[str, float]:
    return {
        name + suffix: float(value)
        for name, figure in found.items()
        for suffix, value in (("", figure.value), ("_low", figure.low), ("_high", figure.high))
    }


def _scored(
    about: About, cases: Cases, scores: np.ndarray, unseen: np.ndarray, verdicts: int = 1
) -> dict[str, Any]:
    outcome, everyone = outcome_of(cases), Split(1, 1, np.arange(0), np.arange(len(scores)))
    predictions = Predictions(prediction_lines(cases, everyone, scores, about.threshold, outcome))
    found = validation_figures(predictions, cases, outcome)
    verdict = judge(found, _development(about), predictions, outcome, cases.groups, verdicts)
    calls = call_counts(predictions, outcome)
    return {
        "cases": len(scores),
        **asdict(verdict),
        **_ALWAYS,
        **_flat(found),
        **{name: int(calls[name]) for name in _COUNTS if name in calls},
        "shifted": [asdict(shift) for shift in shifts(about.distributions, cases, unseen)],
    }


def _by_group(about: About, patients: NewPatients, scores: np.ndarray, by: str) -> dict[str, Any]:
    cases, cells, spec = patients.labelled.cases, patients.labelled.cells, patients.spec
    if (column := Names(cells.columns).find(by)) is None:
        raise RoughdxError(f"--by: {spec.path} has no column {by!r}. {choices(by, cells.columns)}")
    marks = [
        mark
        for source in (cases.conventions.marks, spec.marks)
        for key in (EVERY_COLUMN, column)
        for mark in source.get(key, ())
    ]
    codes, names = groups_of(cells[column], marks, NumberReader(cells, cases.rows, spec))
    # A name that only a few patients have could be a patient's own.
    codes = np.where(np.isin(codes, rare_levels(codes, cases.groups)), len(names), codes)
    present, codes = np.unique(codes, return_inverse=True)
    names = [[*names, SMALL_GROUPS][code] for code in present]
    if names == [SMALL_GROUPS]:
        raise RoughdxError(
            f"--by: no value of {column!r} is shared by {FEWEST_PATIENTS} patients. Name a date, "
            "or a column such as the site."
        )
    shape = len(names), len(cases.classes) + 1
    gate = suppress_small_cells(codes, cases.observed, cases.groups, shape)
    if column in cases.features:
        # A group of one predictor's value differs from the whole cohort by construction, in its
        # columns and in how well it can be ranked.
        calibration = {name: ends for name, ends in about.development.items() if name != "auc"}
        about = replace(about, development=calibration, distributions={})
    results = []
    for code, name in enumerate(names):
        rows = np.flatnonzero(codes == code)
        has_every_class = np.isin(range(len(cases.classes)), cases.observed[rows]).all()
        if gate.by_class[code, :-1].any() or not has_every_class:
            result = {"cases": gate.marks[code] or len(rows), "verdict": WITHHELD, **_ALWAYS}
        else:
            unseen = patients.labelled.new.unseen[rows]
            result = _scored(about, _part(cases, rows), scores[rows], unseen, len(names))
        results.append({"group": name} | result)
    return {"by": column, "groups": results}


def _part(cases: Cases, rows: np.ndarray) -> Cases:
    arrays = {name: getattr(cases, name)[rows] for name in ("X", "y", "groups", "rows")}
    return replace(cases, **arrays, follow_up=cases.follow_up and cases.follow_up[rows])
