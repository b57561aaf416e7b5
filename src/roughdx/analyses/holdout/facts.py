"""One hold-out split, as papers report it, and the spread over many such splits."""

from collections.abc import Mapping

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, count_cells, metric_columns, weighted
from roughdx.evaluation.comparison import exact_interval
from roughdx.evaluation.estimates import measure
from roughdx.evaluation.metrics.metric import kish_size
from roughdx.evaluation.metrics.rates import ACCURACY
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

SPLITS = Column("Splits", "count")
OVER = "accuracy over {splits} random splits."
SPREAD = {
    "model": MODEL,
    "splits": SPLITS,
    "mean": Column("Mean", "percent", f"The mean {OVER}"),
    "worst": Column("Worst", "percent", f"The lowest {OVER}"),
    "best": Column("Best", "percent", f"The highest {OVER}"),
}
HISTOGRAM = {
    "model": MODEL,
    "splits": SPLITS,
    "accuracy": Column("Accuracy", "percent2"),
    "count": Column("Splits", "count", "{count} of {splits} splits scored {accuracy}."),
}


def holdout_tables(
    study: str, outcome: Outcome, predictions: Mapping[str, Predictions]
) -> list[Table]:
    bounds = "Clopper and Pearson's exact interval."
    if outcome.weighting:
        bounds = "Clopper and Pearson's, for as many cases as the weighted ones are worth."
    single = Table("holdout", metric_columns(outcome, " On the first split alone.", bounds))
    spread, histogram = Table("holdout_spread", SPREAD), Table("holdout_histogram", HISTOGRAM)
    spread.columns = SPREAD | {
        name: weighted(SPREAD[name], outcome) for name in ("mean", "worst", "best")
    }
    for model, held_out in predictions.items():
        parts = list(held_out.by("repeat"))
        inputs, prefix = [f"model/{model}"], f"{study}.holdout.{model}"
        first = parts[0]
        cells, size = measure(first.arrays), kish_size(first.weights)
        low, high = exact_interval(round(cells["accuracy"] * size, 9), size)
        cells |= {"accuracy_low": low, "accuracy_high": high}
        single.add(prefix, {"model": model} | cells | count_cells(first, outcome), inputs)

        scores = np.array([ACCURACY.measure(part.arrays) for part in parts])
        about = {"model": model, "splits": len(parts)}
        extremes = {"mean": scores.mean(), "worst": scores.min(), "best": scores.max()}
        spread.add(f"{prefix}.spread", about | extremes, inputs)
        for accuracy, count in zip(*np.unique(scores.round(4), return_counts=True), strict=True):
            cells = {"accuracy": accuracy, "count": count}
            histogram.add(f"{prefix}.at.{round(accuracy * 10_000)}", about | cells, inputs)
    return [single, spread, histogram]
