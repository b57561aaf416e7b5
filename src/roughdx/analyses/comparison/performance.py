"""Each model's cross-validated metrics and confusion matrix."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from roughdx.evaluation.comparison import interval
from roughdx.evaluation.estimates import Estimate, Estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric
from roughdx.evaluation.metrics.rates import per_class
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class, call_rule
from roughdx.evaluation.usefulness import ratio
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

MODEL = Column("Model", "model")
POOLED = " Pooled within each repeat, then averaged over {repeats}."
TEST = "a paired t-test on the same patients that allows for unstable learners"
TRAINING_TEST = "Nadeau and Bengio's corrected t-test on the same folds, with no credit for repeats"
AT_ONE_HALF = " The cut-off is a risk of one half, and not any threshold that the model has."
# The figures that change with the cut-off.
OF_CALLS = {"correct", "called", "found", "missed", "cleared", "false_alarms"}
OF_CALLS |= {
    "accuracy",
    "sensitivity",
    "specificity",
    "precision",
    "f1",
    "lr_positive",
    "lr_negative",
}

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


def count_columns(outcome: Outcome) -> dict[str, Column]:
    """Return `COUNTS`, with definitions that say so if the counts are estimates."""
    return COUNTS | {
        name: weighted(column, outcome)
        for name, column in COUNTS.items()
        if name not in ("positive", "repeats")
    }


def weighted(column: Column, outcome: Outcome) -> Column:
    """Return the column, with a definition that mentions any censoring weights."""
    if not outcome.weighting:
        return column
    return replace(column, definition=(column.definition or f"{column.label}.") + outcome.weighting)


def metric_column(metric: Metric, ending: str = "") -> Column:
    return Column(metric.label, metric.style, metric.definition + ending)


ACCURACY = {"accuracy": metric_column(METRICS["accuracy"])} | {
    key: COUNTS[key] for key in ("correct", "predictions")
}
FOLD_BOUNDS = (
    "Wilson's interval, on the variance between patients, widened for an unstable learner."
)


def with_ends(name: str, column: Column, bounds: str) -> dict[str, Column]:
    """Return a column and two more for its interval. `bounds` describes the interval's method."""
    return {name: column} | {
        f"{name}_{end}": Column(
            f"{column.label}, {word} end",
            column.style,
            f"The {word} end of the 95% interval around {{{name}}}. {bounds}",
        )
        for end, word in (("low", "lower"), ("high", "upper"))
    }


def ends(name: str, low: float, high: float) -> dict[str, float]:
    """Return the cells for the interval of the column `name`."""
    return {f"{name}_low": low, f"{name}_high": high}


LIKELIHOOD = {
    "lr_positive": Column(
        "LR+", "ratio", "The positive likelihood ratio: {sensitivity} over one less {specificity}."
    ),
    "lr_negative": Column(
        "LR−", "ratio", "The negative likelihood ratio: one less {sensitivity}, over {specificity}."
    ),
}


def likelihood_cells(cells: Mapping[str, Any], outcome: Outcome) -> dict[str, float]:
    """Compute the likelihood ratios from the cells of sensitivity and specificity.

    A ratio over zero is undefined, and there are none with more than two classes.
    """
    if not outcome.is_binary:
        return {}
    sensitivity, specificity = (
        np.array([cells[name + end] for end in ("", "_low", "_high")])
        for name in ("sensitivity", "specificity")
    )
    miss_rate, false_alarm_rate = (1 - sensitivity)[[0, 2, 1]], (1 - specificity)[[0, 2, 1]]
    ratios: dict[str, float] = {}
    for name, rates in (
        ("lr_positive", (sensitivity, false_alarm_rate)),
        ("lr_negative", (miss_rate, specificity)),
    ):
        value, low, high = ratio(*rates)
        ratios |= {name: value} | (ends(name, low, high) if np.isfinite(high) else {})
    return ratios


def metric_columns(
    outcome: Outcome, pooling: str, bounds: str, at_threshold: bool = False
) -> dict[str, Column]:
    """Return the columns of a table of metrics. `pooling` is appended to each definition.

    Unless the calls are `at_threshold`, each figure that depends on them states its cut-off.
    """
    columns = {"model": MODEL, **count_columns(outcome)}
    for name, metric in outcome.metrics.items():
        columns |= with_ends(name, metric_column(metric, pooling), bounds)
    for name, column in LIKELIHOOD.items() if outcome.is_binary else ():
        columns |= with_ends(name, column, "It is recovered from the two rates' intervals.")
    if outcome.is_binary and not at_threshold:
        for name in columns.keys() & OF_CALLS:
            column = columns[name]
            definition = (column.definition or f"{column.label}.") + AT_ONE_HALF
            columns[name] = replace(column, definition=definition)
    return columns


def count_cells(predictions: Predictions, outcome: Outcome) -> dict[str, Any]:
    counts = predictions.arrays.counts
    cells = {
        "repeats": predictions.frame["repeat"].n_unique(),
        "predictions": counts.sum(),
        "correct": np.trace(counts),
    }
    if outcome.is_binary:
        cells |= dict(zip(("cleared", "false_alarms", "missed", "found"), counts.flat, strict=True))
        cells |= dict(zip(("negatives", "positives"), counts.sum(axis=1), strict=True))
        cells |= {"positive": outcome.classes[1], "called": counts[:, 1].sum()}
    return cells


def metric_cells(estimated: Mapping[str, Estimate], outcome: Outcome) -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, estimate in estimated.items():
        low, high = interval(estimate, METRICS[name].lowest, METRICS[name].highest)
        cells |= {name: estimate.value} | ends(name, low, high)
    return cells | likelihood_cells(cells, outcome)


def scheme_names(study: str, external: bool) -> tuple[str, str]:
    """Return the prefix of a table's name, and a pattern that formats a model's row id."""
    return ("external_", f"{study}.{{}}.external") if external else ("", f"{study}.{{}}")


def performance_table(
    study: str,
    outcome: Outcome,
    predictions: Mapping[str, Predictions],
    estimated: Estimates,
) -> Table:
    """Tabulate each model's metrics, with cases called by the likeliest class.

    A model's threshold plays no part here, and must have played none in `estimated`.
    """
    table = Table("performance", metric_columns(outcome, POOLED, FOLD_BOUNDS))
    for model in estimated:
        cells = {"model": model} | metric_cells(estimated[model], outcome)
        cells |= count_cells(by_likeliest_class(predictions[model]), outcome)
        if model == NO_SKILL:  # Its true AUC is a half, and only the folds' rounding moves it.
            del cells["auc_low"], cells["auc_high"]
        table.add(f"{study}.{model}", cells, [f"model/{model}"])
    return table


def ranked(estimated: Estimates, primary: str) -> list[str]:
    """Return the models from the best `primary` score to the worst, with ties in order of name."""
    return sorted(
        estimated, key=lambda model: (-round(merit(estimated[model], primary).value, 12), model)
    )


def class_tables(
    study: str, outcome: Outcome, predictions: Mapping[str, Predictions]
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
    matrix.columns |= {name: weighted(matrix.columns[name], outcome) for name in ("count", "cases")}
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
    classes = outcome.classes
    for model, held_out in predictions.items():
        counts, repeats = held_out.arrays.counts, held_out.frame["repeat"].n_unique()
        for truth, call in product(range(len(classes)), repeat=2):
            cells = {"model": model, "truth": classes[truth], "predicted": classes[call]}
            cells["rule"], count = call_rule(held_out), counts[truth, call]
            matrix.add(
                f"{study}.{model}.confusion.{truth + 1}.{call + 1}",
                cells | {"count": count, "repeats": repeats, "cases": count / repeats},
                [f"model/{model}"],
            )
        for label, name in enumerate([] if outcome.is_binary else classes):
            rates.add(
                f"{study}.{model}.class.{label + 1}",
                {"model": model, "truth": name}
                | {"found": counts[label, label], "positives": counts[label].sum()}
                | {rate: values[label] for rate, values in per_class(counts).items()},
                [f"model/{model}"],
            )
    return [matrix, rates]
