"""How well each model's risks separate the classes, at every threshold."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, weighted
from roughdx.evaluation.metrics.auc import precision_at, roc
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

# Fixed grids, finest where diagnostic tests work. A curve's own corners would be single patients.
FALSE_POSITIVE_RATES = (
    np.array([0, 0.5, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100]) / 100
)
SENSITIVITIES = np.array([10, 20, 30, 40, 50, 60, 70, 80, 90, 95, 98, 100]) / 100
AVERAGED = "averaged over repeats and, if more than two, over classes."
ROC = {
    "model": MODEL,
    "false_positive_rate": Column("False positive rate", "percent"),
    "sensitivity": Column(
        "Sensitivity",
        "percent",
        f"The ROC curve's height at a false positive rate of {{false_positive_rate}}, {AVERAGED}",
    ),
}
PRECISION_RECALL = {
    "model": MODEL,
    "sensitivity": Column("Sensitivity", "percent"),
    "precision": Column(
        "Precision", "percent", f"At the highest threshold that finds {{sensitivity}}, {AVERAGED}"
    ),
}
QUANTILES = {
    "tenth": 0.1,
    "quarter": 0.25,
    "median": 0.5,
    "three_quarters": 0.75,
    "nine_tenths": 0.9,
}
RISKS = {"model": MODEL, "truth": Column("True class", "name"), "of": Column("Risk of", "name")} | {
    name: Column(
        name.replace("_", " ").capitalize(),
        "percent",
        f"{share:.0%} of the predictions on {{truth}} cases give {{of}} at most this probability.",
    )
    for name, share in QUANTILES.items()
}


def curve_tables(
    study: str, outcome: Outcome, predictions: Mapping[str, Predictions]
) -> list[Table]:
    tables = []
    for name, columns, curve, grid in (
        ("roc", ROC, roc, FALSE_POSITIVE_RATES),
        ("precision_recall", PRECISION_RECALL, precision_at, SENSITIVITIES),
    ):
        *_, height = columns
        tables.append(table := Table(name, columns | {height: weighted(columns[height], outcome)}))
        for model, held_out in predictions.items():
            heights = np.mean([curve(part.arrays, grid) for part in held_out.by("repeat")], axis=0)
            for point, place in enumerate(zip(grid, heights, strict=True), 1):
                cells = dict(zip(columns, (model, *place), strict=True))
                table.add(f"{study}.{model}.{name}.{point}", cells, [f"model/{model}"])
    return tables


def _quantiles(risks: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Interpolate `QUANTILES` between the middles of the weights. Equal ones give the usual."""
    order = np.argsort(risks, kind="stable")
    middles = weights[order].cumsum() - weights[order] / 2
    wanted = middles[0] + np.ptp(middles) * np.array(list(QUANTILES.values()))
    return np.interp(wanted, middles, risks[order])


def risk_table(study: str, outcome: Outcome, predictions: Mapping[str, Predictions]) -> Table:
    """Give quantiles of the predicted risk within each true class.

    The risk is that of the positive class or, with more than two classes, of the true class.
    """
    columns = RISKS | {name: weighted(RISKS[name], outcome) for name in QUANTILES}
    table, classes = Table("risks", columns), outcome.classes
    for (model, held_out), label in product(predictions.items(), range(len(classes))):
        scored_class = 1 if outcome.is_binary else label
        lines = (held_out.truth == label) & (held_out.weights > 0)
        quantiles = _quantiles(held_out.scores[lines, scored_class], held_out.weights[lines])
        cells = {"model": model, "truth": classes[label], "of": classes[scored_class]}
        cells |= dict(zip(QUANTILES, quantiles, strict=True))
        table.add(f"{study}.{model}.risks.{label + 1}", cells, [f"model/{model}"])
    return table
