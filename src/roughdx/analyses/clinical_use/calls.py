"""Each model's calls as `predict` makes them, in whole cases."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from roughdx.analyses.clinical_use.calibration import weighted_columns
from roughdx.analyses.comparison.performance import COUNTS, MODEL, scheme_names
from roughdx.evaluation.metrics.auc import specificity_at
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import call_rule, has_threshold
from roughdx.provenance.facts import Column, Table

# The sensitivity at which the risks are judged, whatever threshold the study has.
BENCHMARK_SENSITIVITY = 0.9


def _columns(external: bool) -> dict[str, Column]:
    where = "on the external test set" if external else "in an average repeat, to a whole case"
    in_folds = "" if external else " Each training fold set its own in the same way."
    averaged = "" if external else ", averaged over repeats"
    return {
        "model": MODEL,
        "rule": Column("Called by", "name"),
        "threshold": Column(
            "Threshold",
            "risk",
            "The risk from which the saved model calls a case {positive}. It was set on all the "
            f"study's cases.{in_folds}",
        ),
        "positive": COUNTS["positive"],
        "cases": Column("Cases", "count", "The cases that were tested."),
        "wrong": Column("Wrong calls", "count", f"Of {{cases}} cases called by {{rule}}, {where}."),
        "positives": Column("Positive cases", "count", "The tested cases that are {positive}."),
        "missed": Column(
            "Missed", "count", f"Of {{positives}} {{positive}} cases called by {{rule}}, {where}."
        ),
        "negatives": Column("Other cases", "count", "The tested cases that are not {positive}."),
        "false_alarms": Column(
            "False alarms", "count", f"Of {{negatives}} other cases called by {{rule}}, {where}."
        ),
        "benchmark": Column(
            "Benchmark sensitivity", "percent0", "The same for every study and model."
        ),
        "benchmark_specificity": Column(
            f"Specificity at {BENCHMARK_SENSITIVITY:.0%} sensitivity",
            "percent",
            "The specificity at the highest cut-off that finds {benchmark} of the tested "
            f"{{positive}} cases{averaged}. It is a point of the ROC curve, so a threshold that is "
            "set beforehand may do a little worse.",
        ),
    }


def _as_estimates(columns: dict[str, Column], outcome: Outcome) -> dict[str, Column]:
    """Say of each count that it is estimated, since some outcomes at the horizon are unknown."""
    labels = {name: columns[name].label for name in ("wrong", "missed", "false_alarms")}
    labels |= {"positives": "With the event", "negatives": "Without it"}
    columns = weighted_columns(columns, outcome, *labels)
    return columns | {
        name: replace(columns[name], label=f"{label} (estimated)") for name, label in labels.items()
    }


def whole_cases(count: float, repeats: int, cases: int) -> int:
    """The mean count of a repeat, rounded, but never to none or all unless every repeat says so.

    >>> whole_cases(156, 10, 161), whole_cases(1, 10, 161), whole_cases(0, 10, 161)
    (16, 1, 0)
    """
    nearest = int((2 * count + repeats) // (2 * repeats))
    return max(min(nearest, cases - (count < cases * repeats)), int(count > 0))


def calls_table(
    study: str,
    outcome: Outcome,
    predictions: Mapping[str, Predictions],
    finals: Mapping[str, dict[str, Any]] | None = None,
) -> Table:
    """Count each model's missed cases and false alarms.

    For cross-validated predictions, `finals` has the notes of the saved models, which hold their
    thresholds. It is None for the external set, whose predictions carry the saved threshold.
    """
    prefix, id_pattern = scheme_names(study, external=finals is None)
    columns = _columns(external=finals is None)
    table = Table(
        f"{prefix}calls", columns if outcome.known.all() else _as_estimates(columns, outcome)
    )
    for model, held_out in predictions.items():
        cells = {"model": model, "rule": call_rule(held_out)} | call_counts(held_out, outcome)
        if has_threshold(held_out):
            saved = held_out.frame["threshold"][0] if finals is None else finals[model]["threshold"]
            cells["threshold"] = saved
        table.add(f"{id_pattern.format(model)}.calls", cells, [f"model/{model}"])
    return table


def call_counts(predictions: Predictions, outcome: Outcome) -> dict[str, Any]:
    counts, repeats = predictions.arrays.counts, list(predictions.by("repeat"))
    cases = len(repeats[0].truth)
    if not outcome.is_binary:
        wrong = whole_cases(counts.sum() - counts.trace(), len(repeats), cases)
        return {"cases": cases, "wrong": wrong}
    # With censoring weights, a class's size is an estimate, and is rounded before its errors are.
    totals = counts.sum(axis=1)
    positives = int(cases * totals[1] / totals.sum() + 0.5)
    sizes = np.array([cases - positives, positives])
    false_alarms, missed = (
        whole_cases(round(errors / total * size * len(repeats), 6), len(repeats), size)
        if total
        else 0
        for errors, total, size in zip((counts[0, 1], counts[1, 0]), totals, sizes, strict=True)
    )
    specificities = [
        specificity_at(
            repeat.truth == 1, repeat.scores[:, 1], BENCHMARK_SENSITIVITY, weights=repeat.weights
        )
        for repeat in repeats
    ]
    return {
        "positive": outcome.classes[1],
        "cases": sizes.sum(),
        "wrong": missed + false_alarms,
        "positives": sizes[1],
        "missed": missed,
        "negatives": sizes[0],
        "false_alarms": false_alarms,
        "benchmark": BENCHMARK_SENSITIVITY,
        "benchmark_specificity": np.mean(specificities),
    }
