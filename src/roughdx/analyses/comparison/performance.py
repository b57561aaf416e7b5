"""Each model's cross-validated metrics, confusion matrix and ROC curve."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from roughdx.evaluation.comparison import interval
from roughdx.evaluation.estimates import Estimate, Estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.auc import roc
from roughdx.evaluation.metrics.rates import per_class
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

MODEL = Column("Model", "model")
POOLED = " Pooled within each repeat, then averaged over {repeats}."
# A fixed grid, finest where diagnostic tests work. A curve's own corners would be single patients.
GRID = np.array([0, 0.5, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100]) / 100

COUNTS = {
    "positive": Column("Positive class", "name"),
    "repeats": Column("Repeats", "count"),
    "predictions": Column("Predictions", "count", "Each tested case, once in each repeat."),
    "correct": Column("Correct predictions", "count", "{correct} of {predictions} predictions."),
    "positives": Column("Predictions on positive cases", "count"),
    "negatives": Column("Predictions on negative cases", "count"),
    "called": Column("Positive calls", "count"),
    "found": Column("True positives", "count", "{found} of {positives} predictions."),
    "missed": Column("False negatives", "count", "{missed} of {positives} predictions."),
    "cleared": Column("True negatives", "count", "{cleared} of {negatives} predictions."),
    "false_alarms": Column(
        "False positives", "count", "{false_alarms} of {negatives} predictions."
    ),
}


def metric_column(name: str, classes: int = 2, ending: str = "") -> Column:
    metric = METRICS[name]
    definition = (classes > 2 and metric.with_many) or metric.definition
    return Column(metric.label, metric.style, definition + ending)


ACCURACY = {"accuracy": metric_column("accuracy")} | {
    key: COUNTS[key] for key in ("correct", "predictions")
}
FOLD_BOUNDS = "Wilson's interval, with the Nadeau–Bengio variance and no credit for repeats."


def with_ends(name: str, column: Column, bounds: str) -> dict[str, Column]:
    """A column, and the two ends of its interval. `bounds` says how that was made."""
    return {name: column} | {
        f"{name}_{end}": Column(
            f"{column.label}, {word} end",
            column.style,
            f"The {word} end of the 95% interval around {{{name}}}. {bounds}",
        )
        for end, word in (("low", "lower"), ("high", "upper"))
    }


def ends(name: str, low: float, high: float) -> dict[str, float]:
    return {f"{name}_low": low, f"{name}_high": high}


def metric_columns(classes: list[str], pooling: str, bounds: str) -> dict[str, Column]:
    """`pooling` ends each metric's definition."""
    columns = {"model": MODEL, **COUNTS}
    for name in METRICS:
        columns |= with_ends(name, metric_column(name, len(classes), pooling), bounds)
    return columns


def count_cells(predictions: Predictions, classes: list[str]) -> dict[str, Any]:
    counts = predictions.tested.counts
    cells = {
        "repeats": predictions.frame["repeat"].n_unique(),
        "predictions": counts.sum(),
        "correct": np.trace(counts),
    }
    if len(classes) == 2:
        cells |= dict(zip(("cleared", "false_alarms", "missed", "found"), counts.flat, strict=True))
        cells |= dict(zip(("negatives", "positives"), counts.sum(axis=1), strict=True))
        cells |= {"positive": classes[1], "called": counts[:, 1].sum()}
    return cells


def metric_cells(estimated: Mapping[str, Estimate]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, estimate in estimated.items():
        low, high = interval(estimate, METRICS[name].lowest, METRICS[name].highest)
        cells |= {name: estimate.value} | ends(name, low, high)
    return cells


def scheme_names(study: str, external: bool) -> tuple[str, str]:
    """What starts a table's name, and the pattern of a model's ids."""
    return ("external_", f"{study}.{{}}.external") if external else ("", f"{study}.{{}}")


def performance_table(
    study: str,
    classes: list[str],
    predictions: Mapping[str, Predictions],
    estimated: Estimates,
) -> Table:
    table = Table("performance", metric_columns(classes, POOLED, FOLD_BOUNDS))
    for model in ranked(estimated):
        cells = {"model": model} | metric_cells(estimated[model])
        cells |= count_cells(predictions[model], classes)
        table.add(f"{study}.{model}", cells, [f"model/{model}"])
    return table


def ranked(estimated: Estimates) -> list[str]:
    return sorted(estimated, key=lambda name: (-round(estimated[name]["accuracy"].value, 12), name))


def class_tables(
    study: str, classes: list[str], predictions: Mapping[str, Predictions]
) -> list[Table]:
    matrix = Table(
        "confusion",
        {
            "model": MODEL,
            "truth": Column("True class", "name"),
            "predicted": Column("Predicted class", "name"),
            "count": Column("Predictions", "count", "{truth} cases called {predicted}."),
            "repeats": COUNTS["repeats"],
            "cases": Column(
                "Cases",
                "mean",
                "{truth} cases called {predicted}: {count} predictions over {repeats} repeats.",
            ),
        },
    )
    rates = Table(
        "per_class",
        {
            "model": MODEL,
            "truth": Column("Class", "name"),
            "found": COUNTS["found"],
            "positives": COUNTS["positives"],
            "sensitivity": Column(
                "Sensitivity",
                "percent",
                "{found} found of {positives} predictions on {truth} cases.",
            ),
            "specificity": Column(
                "Specificity", "percent", "The share of other cases that were not called {truth}."
            ),
        },
    )
    for model, made in predictions.items():
        counts, repeats = made.tested.counts, made.frame["repeat"].n_unique()
        for truth, call in product(range(len(classes)), repeat=2):
            cells = {"model": model, "truth": classes[truth], "predicted": classes[call]}
            count = counts[truth, call]
            matrix.add(
                f"{study}.{model}.confusion.{truth + 1}.{call + 1}",
                cells | {"count": count, "repeats": repeats, "cases": count / repeats},
                [f"model/{model}"],
            )
        for label, name in enumerate(classes if len(classes) > 2 else []):
            rates.add(
                f"{study}.{model}.class.{label + 1}",
                {"model": model, "truth": name}
                | {"found": counts[label, label], "positives": counts[label].sum()}
                | {rate: values[label] for rate, values in per_class(counts).items()},
                [f"model/{model}"],
            )
    return [matrix, rates]


def roc_table(study: str, predictions: Mapping[str, Predictions]) -> Table:
    table = Table(
        "roc",
        {
            "model": MODEL,
            "false_positive_rate": Column("False positive rate", "percent"),
            "sensitivity": Column(
                "Sensitivity",
                "percent",
                "The ROC curve's height at a false positive rate of "
                "{false_positive_rate}, averaged over repeats and, if more than two, over classes.",
            ),
        },
    )
    for model, made in predictions.items():
        curve = np.mean([roc(part.tested, GRID) for part in made.by("repeat")], axis=0)
        for point, (rate, sensitivity) in enumerate(zip(GRID, curve, strict=True), 1):
            cells = {"model": model, "false_positive_rate": rate, "sensitivity": sensitivity}
            table.add(f"{study}.{model}.roc.{point}", cells, [f"model/{model}"])
    return table
