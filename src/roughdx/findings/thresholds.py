"""What the thresholds achieved on held-out cases, and predictive values at a stated prevalence."""

from collections.abc import Mapping
from typing import Any

from roughdx.evaluation.comparison import interval
from roughdx.evaluation.metrics import estimates
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import at_threshold, has_threshold
from roughdx.evaluation.usefulness import predictive_values
from roughdx.findings.performance import (
    FOLD_BOUNDS,
    MODEL,
    POOLED,
    count_cells,
    ends,
    metric_cells,
    metric_columns,
    with_ends,
)
from roughdx.provenance.facts import Column, Table
from roughdx.tables.cases import Cases

STATED = "Stated in params.yaml."
DEMAND = {
    "sensitivity": Column("Sensitivity asked for", "percent", STATED),
    "miss_cost": Column("Cost of a miss, in false alarms", "plain", STATED),
    "prevalence": Column("Prevalence", "percent2", STATED),
}
SET = "of the thresholds that the training folds set."
THRESHOLD = {
    "lowest": Column("Lowest threshold", "score", f"The lowest {SET}"),
    "highest": Column("Highest threshold", "score", f"The highest {SET}"),
    "final": Column(
        "Saved threshold", "score", "Set in the same way on all the cases. `predict` uses it."
    ),
    "cost": Column(
        "Cost per hundred cases",
        "mean",
        "{missed} misses at the stated cost and {false_alarms} false alarms, in {predictions}.",
    ),
    "verdict": Column(
        "Sensitivity asked for",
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


def demand_table(study: str, asked: Mapping[str, float]) -> Table:
    table = Table("demand", DEMAND)
    if asked:
        table.add(f"{study}.demand", asked, ["cases"])
    return table


def threshold_table(
    study: str,
    cases: Cases,
    predictions: Mapping[str, Predictions],
    finals: Mapping[str, dict[str, Any]],
    asked: Mapping[str, float],
) -> Table:
    pooling = " Each fold is called by a threshold from its training rows." + POOLED
    table = Table("threshold", metric_columns(cases.classes, pooling, FOLD_BOUNDS) | THRESHOLD)
    for model, made in predictions.items():
        if not has_threshold(made):
            continue
        called, thresholds = at_threshold(made), made.frame["threshold"]
        cells = metric_cells(estimates(called, cases)) | count_cells(called, cases.classes)
        cells |= {"lowest": thresholds.min(), "highest": thresholds.max()}
        cells |= {"model": model, "final": finals[model]["threshold"]}
        if cost := asked.get("miss_cost"):
            cells["cost"] = 100 * (cost * cells["missed"] + cells["false_alarms"]) / len(made.frame)
        elif round(cells["sensitivity"], 12) >= asked["sensitivity"]:
            cells["verdict"] = "met"
        else:
            near = cells["sensitivity_high"] >= asked["sensitivity"]
            cells["verdict"] = "short, within noise" if near else "missed"
        table.add(f"{study}.{model}.threshold", cells, [f"model/{model}"])
    return table


def predictive_table(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], prevalence: float | None
) -> Table:
    table = Table("predictive", PREDICTIVE)
    if prevalence is None:
        return table
    for model, made in predictions.items():
        estimated = estimates(at_threshold(made) if has_threshold(made) else made, cases)
        found, cleared = estimated["sensitivity"], estimated["specificity"]
        low, high = (
            predictive_values(*rates, prevalence)
            for rates in zip(interval(found), interval(cleared), strict=True)
        )
        ppv, npv = predictive_values(found.value, cleared.value, prevalence)
        cells = {"model": model, "sensitivity": found.value, "specificity": cleared.value}
        cells |= {"rule": "its threshold" if has_threshold(made) else "the likelier class"}
        cells |= {"ppv": ppv, "npv": npv} | ends("ppv", low[0], high[0])
        cells |= ends("npv", low[1], high[1])
        uses = [f"{study}.demand.prevalence"]
        table.add(f"{study}.{model}.predictive", cells, [f"model/{model}"], uses)
    return table
