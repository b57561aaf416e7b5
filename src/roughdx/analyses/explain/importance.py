"""What each model relies on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, ends, weighted, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import Difference
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.permutation_importance import CORRELATED
from roughdx.provenance.facts import Column, Table

# Repeats earn no credit, and this is added for the folds' overlap. The spread between repeats,
# which widens other intervals, would here be mostly that of the random draws.
_OVERLAP = 0.4
COLUMNS = {
    "model": MODEL,
    "attribute": Column("Attribute", "name"),
    "attributes": Column("Attributes moved together", "count"),
    "score": Column("Score", "name"),
    **with_ends(
        "importance",
        Column(
            "Importance",
            "error",
            "How much worse the {score} is on held-out cases when {attribute} comes from another "
            "patient. It is the mean over folds, and zero in a fold that did not measure it.",
        ),
        "It is a t interval on the spread between folds, widened for their overlap.",
    ),
}
DESIGN = {
    "cases": Column("Cases measured", "count", "The held-out cases that importance uses."),
    "repeats": Column("Repeats measured", "count", "The first repeats of the cross-validation."),
    "most": Column(
        "Attributes measured in a fold",
        "count",
        "In a wide table, these are the most promising in the fold's training rows.",
    ),
    "correlation": Column(
        "Rank correlation", "plain", "Attributes are also moved together if all pairs reach it."
    ),
}


def importances(saved: Mapping[str, Any], primary: str) -> dict[int, Difference]:
    """Return the permutation importance of each set of attributes, the largest first.

    `saved` holds the losses that a model's training job measured in each fold. The keys index
    `saved["sets"]`, and a set that no fold measured is left out.
    """
    folds = saved["folds"]
    lost = np.zeros((len(saved["sets"]), len(folds)))
    for index, fold in enumerate(folds):
        lost[fold["sets"] if fold[primary] is not None else slice(None), index] = (
            np.nan if fold[primary] is None else fold[primary]
        )
    # Where every attribute is measured, one that a model never reads has a place too.
    all_measured = saved["most"] == sum(len(columns) == 1 for columns in saved["sets"])
    places = (
        range(len(lost)) if all_measured else {index for fold in folds for index in fold["sets"]}
    )
    tested = ~np.isnan(lost).all(axis=0)
    repeats, by_set = saved["repeats"], {}
    for index in sorted(places) if tested.sum() > 1 else ():
        fold_losses = lost[index, tested]
        variance = fold_losses.var(ddof=1) * (repeats + _OVERLAP) / len(fold_losses)
        by_set[index] = Difference(fold_losses.mean(), np.sqrt(variance), len(fold_losses) - 1)
    return dict(sorted(by_set.items(), key=lambda pair: -round(pair[1].value, 9)))


def importance_tables(
    study: str, cases: Cases, losses: Mapping[str, Mapping[str, Any]], primary: str
) -> list[Table]:
    columns = COLUMNS | {"importance": weighted(COLUMNS["importance"], outcome_of(cases))}
    table, design = Table("importance", columns), Table("importance_design", DESIGN)
    for model, saved in losses.items():
        for index, lost in importances(saved, primary).items():
            names = [cases.features[column] for column in saved["sets"][index]]
            cells = {"model": model, "attribute": " + ".join(names), "attributes": len(names)}
            cells |= {"score": METRICS[primary].label, "importance": lost.value}
            cells |= ends("importance", *lost.ends())
            table.add(f"{study}.{model}.importance.{index + 1}", cells, [f"model/{model}"])
    tested = sum(fold["cases"] for fold in saved["folds"]) // saved["repeats"]
    cells = {"cases": tested, "repeats": saved["repeats"], "most": saved["most"]}
    design.add(f"{study}.design.importance", cells | {"correlation": CORRELATED}, ["cases"])
    return [table, design]
