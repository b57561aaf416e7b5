"""What the thresholds achieved on held-out cases, and predictive values at a stated prevalence."""

from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import Any

from roughdx.analyses.comparison.performance import (
    FOLD_BOUNDS,
    MODEL,
    POOLED,
    count_cells,
    ends,
    metric_cells,
    metric_columns,
    with_ends,
)
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import interval
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Splits
from roughdx.evaluation.thresholds import call_rule, has_threshold
from roughdx.evaluation.usefulness import predictive_values
from roughdx.models.training import ThresholdTarget
from roughdx.provenance.facts import Column, Table, display

STATED = "Stated in params.yaml."
DEMAND = {
    "sensitivity": Column("Sensitivity asked for", "percent", STATED),
    "miss_cost": Column("Cost of a miss, in false alarms", "plain", STATED),
    "prevalence": Column("Prevalence", "percent2", STATED),
    "positives": Column("Positive cases", "count", "The fewest in any training fold."),
    "most": Column(
        "Most sensitivity that they support",
        "percent",
        "{positives} cases over one more than that.",
    ),
}
SET = "of the thresholds that the training folds set."
THRESHOLD = {
    "lowest": Column("Lowest threshold", "risk", f"The lowest {SET}"),
    "highest": Column("Highest threshold", "risk", f"The highest {SET}"),
    "final": Column(
        "Saved threshold", "risk", "Set in the same way on all the cases. `predict` uses it."
    ),
    "cost": Column(
        "Cost per hundred cases",
        "mean",
        "Misses at their stated cost, plus false alarms, from a sensitivity of {sensitivity} and a "
        "specificity of {specificity}. It is at the stated prevalence, or else at the table's.",
    ),
    "verdict": Column(
        "Target",
        "text",
        "Met if {sensitivity} reaches it, and missed if even {sensitivity_high} does not.",
    ),
}
BAYES = "by Bayes' rule from a sensitivity of {sensitivity} and a specificity of {specificity}."
BOTH_ENDS = "It takes that end of both intervals at once, which errs on the wide side."
PREDICTIVE = {
    "model": MODEL,
    "rule": Column("Called by", "name"),
    "sensitivity": Column("Sensitivity", "percent", "Cross-validated, as called by {rule}."),
    "specificity": Column("Specificity", "percent", "Cross-validated, as called by {rule}."),
    **with_ends("ppv", Column("PPV", "percent", f"Right positive calls, {BAYES}"), BOTH_ENDS),
    **with_ends("npv", Column("NPV", "percent2", f"Right negative calls, {BAYES}"), BOTH_ENDS),
}


def demand_table(
    study: str, target: ThresholdTarget, prevalence: float | None, splits: Splits
) -> Table:
    """State the threshold target and the prevalence that the settings give.

    The column `most` is filled only if a training fold has too few positive cases to support the
    target sensitivity.
    """
    table, cells = Table("demand", DEMAND), asdict(target) | {"prevalence": prevalence}
    if target.sensitivity:
        fewest = min(splits.cases.y[split.train].sum() for split in splits)
        if fewest / (fewest + 1) < target.sensitivity:
            cells |= {"positives": fewest, "most": fewest / (fewest + 1)}
    if any(cells.values()):
        table.add(f"{study}.demand", cells, ["splits"])
    return table


def threshold_tables(
    study: str,
    cases: Cases,
    predictions: Mapping[str, Predictions],
    finals: Mapping[str, dict[str, Any]],
    target: ThresholdTarget,
) -> list[Table]:
    """Return a table for each model with a threshold, since each has its own rounding."""
    pooling = " Each fold is called by a threshold from its training rows." + POOLED
    outcome = outcome_of(cases)
    columns = metric_columns(outcome, pooling, FOLD_BOUNDS, at_threshold=True) | THRESHOLD
    tables = []
    for model, held_out in predictions.items():
        if not has_threshold(held_out):
            continue
        thresholds = held_out.frame["threshold"]
        cells = metric_cells(estimates(held_out, cases), outcome)
        cells |= count_cells(held_out, outcome)
        cells |= {"lowest": thresholds.min(), "highest": thresholds.max()}
        cells |= {"model": model, "final": finals[model]["threshold"]}
        if cost := target.miss_cost:
            prevalence = target.prevalence or outcome.shares[1]
            misses, alarms = (
                prevalence * (1 - cells["sensitivity"]),
                (1 - prevalence) * (1 - cells["specificity"]),
            )
            cells["cost"] = 100 * (cost * misses + alarms)
        elif round(cells["sensitivity"], 12) >= target.sensitivity:
            cells["verdict"] = "met"
        else:
            near = cells["sensitivity_high"] >= target.sensitivity
            cells["verdict"] = "short, within noise" if near else "missed"
        style = sensitivity_style(cells["sensitivity"], target.sensitivity)
        sensitivity = replace(columns["sensitivity"], style=style)
        tables.append(Table("threshold", columns | {"sensitivity": sensitivity}))
        tables[-1].add(f"{study}.{model}.threshold", cells, [f"model/{model}"])
    return tables


def sensitivity_style(sensitivity: float, target: float | None) -> str:
    """One decimal, or two where one would make a missed target look met.

    >>> [sensitivity_style(sensitivity, 0.99) for sensitivity in (0.9894, 0.9898, 0.99, 0.9902)]
    ['percent', 'percent2', 'percent', 'percent']
    """
    if target is None or round(sensitivity, 12) >= target:
        return "percent"
    looks_met = display(sensitivity, "percent") == display(target, "percent")
    return "percent2" if looks_met else "percent"


def predictive_table(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], prevalence: float | None
) -> Table:
    table = Table("predictive", PREDICTIVE)
    if prevalence is None:
        return table
    for model, held_out in predictions.items():
        estimated = estimates(held_out, cases)
        sensitivity, specificity = estimated["sensitivity"], estimated["specificity"]
        low, high = (
            predictive_values(*rates, prevalence)
            for rates in zip(interval(sensitivity), interval(specificity), strict=True)
        )
        ppv, npv = predictive_values(sensitivity.value, specificity.value, prevalence)
        cells = {"model": model, "sensitivity": sensitivity.value, "specificity": specificity.value}
        cells |= {"rule": call_rule(held_out)}
        cells |= {"ppv": ppv, "npv": npv} | ends("ppv", low[0], high[0])
        cells |= ends("npv", low[1], high[1])
        uses = [f"{study}.demand.prevalence"]
        table.add(f"{study}.{model}.predictive", cells, [f"model/{model}"], uses)
    return table
