"""Each model, fitted on all the study's cases, on the external test set."""

from collections.abc import Mapping

import numpy as np

from roughdx.analyses.cohort.account import COUNTS, class_definition
from roughdx.analyses.comparison.censoring import censoring_table
from roughdx.analyses.comparison.performance import (
    MODEL,
    count_cells,
    ends,
    likelihood_cells,
    metric_columns,
)
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.external import ExternalSet
from roughdx.evaluation.influence import figures
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class, has_threshold
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.privacy import FEW, FEWEST_PATIENTS, HIDDEN, is_few, published_count
from roughdx.provenance.facts import Column, Table

BOUNDS = (
    "Clopper and Pearson's for a proportion, allowing for rows of one patient; otherwise Wilson's, "
    "on the variance between patients."
)
ACCOUNT = {
    "name": Column("External set", "name"),
    "start": Column("Held out from", "name", "The set is the study's own records from then on."),
    "records": Column("External records", "count", "Data rows of the external test set."),
    "unlabelled": Column("Set aside: no label", "count", "{unlabelled} of {records} records."),
    "cases": Column("External cases", "count", "{cases} of {records} records are tested."),
    "censored": COUNTS["censored"],
    "groups": Column(
        "Independent groups", "count", "Cases with the same id or, without ids, the same values."
    ),
    "missing": Column(
        "Missing cells",
        "count",
        "They are filled in from the study's cases. If only a few patients may have a new "
        "category, those cells are counted here.",
    ),
    "unseen": Column("Cells of a new category", "count", "They are treated as missing."),
    "overlap": Column(
        "Overlap", "text", "An id on both sides stops the run, as does a copied case."
    ),
}
STRANGE = {
    "name": Column("Attribute", "name"),
    "way": Column("Most values are", "text", "Listed if that holds in over half of the cases."),
    "count": Column("External cases", "count", "Cases whose {name} is {way}."),
}
NO_RISK = {
    "model": MODEL,
    "count": Column(
        "External cases with no risk",
        "count",
        "Cases that lack most of what {model} relies on, so that `predict` gives them no risk. "
        "The external figures include them, with the missing values filled in.",
    ),
}


def external_account(
    study: str, external: ExternalSet, name: str = "", start: str | None = None
) -> Table:
    table, cases = Table("external_account", ACCOUNT), external.cases
    # Beside Table 1's missing cells, a mark would give a rare value away, and so would a zero
    # that is left out only when there is one.
    is_given = 0 < external.unseen == published_count(external.unseen, cases.groups)
    cells = {
        "name": name or None,
        "start": start,
        "records": external.records,
        "unlabelled": external.records - len(cases.y),
        "cases": len(cases.y),
        "censored": (~cases.follow_up.known).sum() if cases.follow_up else None,
        "groups": len(np.unique(cases.groups)),
        "missing": np.isnan(cases.X).sum() - (external.unseen if is_given else 0),
        "unseen": external.unseen if is_given else None,
        "overlap": external.overlap,
    }
    table.add(f"{study}.external", cells, ["cases"])
    return table


def external_classes(study: str, cases: Cases) -> Table:
    counted = Column("External cases", "count", class_definition(cases, "External cases"))
    table = Table("external_classes", {"name": Column("Class", "name"), "cases": counted})
    for label, name in enumerate(cases.classes):
        cells = {"name": name, "cases": (cases.observed == label).sum()}
        table.add(f"{study}.external.class.{label + 1}", cells, ["cases"])
    return table


def strange_table(study: str, external: ExternalSet) -> Table:
    """List the attributes in which most external values are unlike the study's."""
    table = Table("external_strange", STRANGE)
    for name, (way, count) in external.strange.items():
        id = f"{study}.external.attribute.{external.cases.features.index(name) + 1}"
        table.add(id, {"name": name, "way": way, "count": count}, ["cases"])
    return table


def no_risk_table(study: str, cases: Cases, lacking: Mapping[str, list[int]]) -> Table:
    """Count, for each model, the cases that `predict` would refuse. `lacking` has their rows."""
    table = Table("external_no_risk", NO_RISK)
    for model, rows in lacking.items():
        if not rows or model == NO_SKILL:
            continue
        is_lacking = np.isin(cases.rows, rows)
        count: int | str = len(rows)
        if is_few(cases.groups[is_lacking]):
            count = FEW if len(rows) < FEWEST_PATIENTS else HIDDEN
        elif is_few(cases.groups[~is_lacking]):  # The total is public.
            count = HIDDEN
        cells = {"model": model, "count": count}
        table.add(f"{study}.{model}.external.no_risk", cells, [f"model/{model}"])
    return table


def external_tables(
    study: str, cases: Cases, predictions: Mapping[str, Predictions]
) -> list[Table]:
    outcome, on = outcome_of(cases), " On the external test set"
    plain = Table("external_performance", metric_columns(outcome, f"{on}.", BOUNDS))
    columns = metric_columns(outcome, f"{on}, at the saved model's threshold.", BOUNDS, True)
    at_threshold = Table("external_threshold", columns)

    def add(table: Table, id: str, model: str, called: Predictions) -> None:
        cells = {"model": model, **count_cells(called, outcome)}
        for name, figure in figures(called, cases, METRICS).items():
            cells |= {name: figure.value} | ends(name, figure.low, figure.high)
        if model == NO_SKILL:  # One risk for all has an AUC of exactly a half.
            del cells["auc_low"], cells["auc_high"]
        cells |= likelihood_cells(cells, outcome)
        table.add(f"{study}.{model}.{id}", cells, [f"model/{model}"])

    for model, held_out in predictions.items():
        add(plain, "external", model, by_likeliest_class(held_out))
        if has_threshold(held_out):
            add(at_threshold, "external.threshold", model, held_out)
    return [plain, at_threshold, censoring_table(study, cases, external=True)]
