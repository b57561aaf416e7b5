"""Each model's cross-validated metrics and confusion matrix."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from roughdx.evaluation.comparison import interval
from roughdx.evaluation.estimates import Estimate, Estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.rates import per_class
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class, call_rule
from roughdx.evaluation.usefulness import ratio
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

MODEL = Column("Model", "model")
POOLED = " Pooled within each repeat, then averaged over {repeats}."
TEST = "a paired t-test on the same patients that allows for unstable learners"
TRAINING_TEST = "Nadeau and Bengio's corrected t-test on the same folds, with no credit for repeats"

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
FOLD_BOUNDS = (
    "Wilson's interval, on the variance between patients, widened for an unstable learner."
)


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


LIKELIHOOD = {
    "lr_positive": Column(
        "LR+", "ratio", "The positive likelihood ratio: {sensitivity} over one less {specificity}."
    ),
    "lr_negative": Column(
        "LR−", "ratio", "The negative likelihood ratio: one less {sensitivity}, over {specificity}."
    ),
}


def likelihood_cells(cells: Mapping[str, Any], classes: list[str]) -> dict[str, float]:
    """From the cells of sensitivity and specificity. A ratio over zero is undefined."""
    if len(classes) > 2:
        return {}
    found, cleared = (
        np.array([cells[name + end] for end in ("", "_low", "_high")])
        for name in ("sensitivity", "specificity")
    )
    missed, alarms = (1 - found)[[0, 2, 1]], (1 - cleared)[[0, 2, 1]]
    ratios: dict[str, float] = {}
    for name, rates in (("lr_positive", (found, alarms)), ("lr_negative", (missed, cleared))):
        value, low, high = ratio(*rates)
        ratios |= {name: value} | (ends(name, low, high) if np.isfinite(high) else {})
    return ratios


def metric_columns(classes: list[str], pooling: str, bounds: str) -> dict[str, Column]:
    """`pooling` ends each metric's definition."""
    columns = {"model": MODEL, **COUNTS}
    for name in METRICS:
        columns |= with_ends(name, metric_column(name, len(classes), pooling), bounds)
    for name, column in LIKELIHOOD.items() if len(classes) == 2 else ():
        columns |= with_ends(name, column, "It is recovered from the two rates' intervals.")
    return columns


def count_cells(predictions: Predictions, classes: list[str]) -> dict[str, Any]:
    counts = predictions.arrays.counts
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


def metric_cells(estimated: Mapping[str, Estimate], classes: list[str]) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, estimate in estimated.items():
        low, high = interval(estimate, METRICS[name].lowest, METRICS[name].highest)
        cells |= {name: estimate.value} | ends(name, low, high)
    return cells | likelihood_cells(cells, classes)


def scheme_names(study: str, external: bool) -> tuple[str, str]:
    """What starts a table's name, and the pattern of a model's ids."""
    return ("external_", f"{study}.{{}}.external") if external else ("", f"{study}.{{}}")


def performance_table(
    study: str,
    classes: list[str],
    predictions: Mapping[str, Predictions],
    estimated: Estimates,
) -> Table:
    """It is by the likeliest class, as `estimated` must be, whatever threshold a model has."""
    table = Table("performance", metric_columns(classes, POOLED, FOLD_BOUNDS))
    for model in estimated:
        cells = {"model": model} | metric_cells(estimated[model], classes)
        cells |= count_cells(by_likeliest_class(predictions[model]), classes)
        if model == NO_SKILL:  # Its true AUC is a half, and only the folds' rounding moves it.
            del cells["auc_low"], cells["auc_high"]
        table.add(f"{study}.{model}", cells, [f"model/{model}"])
    return table


def ranked(estimated: Estimates, primary: str) -> list[str]:
    return sorted(
        estimated, key=lambda one: (-round(merit(estimated[one], primary).value, 12), one)
    )


def class_tables(
    study: str, classes: list[str], predictions: Mapping[str, Predictions]
) -> list[Table]:
    matrix = Table(
        "confusion",
        {
            "model": MODEL,
            "truth": Column("True class", "name"),
            "predicted": Column("Predicted class", "name"),
            "rule": Column("Called by", "name"),
            "count": Column("Predictions", "count", "{truth} cases called {predicted} by {rule}."),
            "repeats": COUNTS["repeats"],
            "cases": Column(
                "Cases",
                "mean",
                "{truth} cases called {predicted} by {rule}: {count} predictions over {repeats} "
                "repeats.",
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
        counts, repeats = made.arrays.counts, made.frame["repeat"].n_unique()
        for truth, call in product(range(len(classes)), repeat=2):
            cells = {"model": model, "truth": classes[truth], "predicted": classes[call]}
            cells["rule"], count = call_rule(made), counts[truth, call]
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
