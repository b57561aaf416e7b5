"""Networks against a baseline network, by accuracy, size and training work."""

from collections.abc import Mapping

from roughdx.analyses.comparison.performance import (
    ACCURACY,
    FOLD_BOUNDS,
    MODEL,
    TEST,
    ends,
    with_ends,
)
from roughdx.analyses.comparison.training import Notes, mean_note
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import difference, holm, interval
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class
from roughdx.provenance.facts import Column, Table

SIZES = (
    {"model": MODEL, **ACCURACY}
    | with_ends("accuracy", ACCURACY["accuracy"], FOLD_BOUNDS)
    | {
        "weights": Column("Weights", "count", "Weights and thresholds; the mean over folds."),
        "work": Column(
            "Work, millions",
            "mean",
            "Visits of a weight for a row in training; the mean over folds. A forward pass counts "
            "once, and three times with its backward pass.",
        ),
    }
)
AGAINST = {
    "model": MODEL,
    "baseline": MODEL,
    "gap": Column("Accuracy gained", "points", "Accuracy of {model} less that of {baseline}."),
    "p": Column("Adjusted p", "p", f"{TEST}, with Holm's adjustment over the networks."),
    "speed": Column("Times less work", "ratio", "The work of {baseline} over that of {model}."),
}


def network_tables(
    study: str, cases: Cases, baseline: str, predictions: Mapping[str, Predictions], notes: Notes
) -> list[Table]:
    # The papers compare accuracies by the likeliest class.
    predictions = {model: by_likeliest_class(held_out) for model, held_out in predictions.items()}
    accuracy = {
        model: estimates(held_out, cases)["accuracy"] for model, held_out in predictions.items()
    }
    work = {model: mean_note(fits, "work") for model, fits in notes.items()}
    others = [model for model in predictions if model != baseline]
    sizes, against = Table("networks", SIZES), Table("against_baseline", AGAINST)
    for model in (baseline, *others):
        held_out = predictions[model]
        cells = {"model": model, "accuracy": accuracy[model].value, "work": work[model] / 1e6}
        cells |= {
            "correct": (held_out.truth == held_out.predicted).sum(),
            "predictions": len(held_out.frame),
        }
        cells |= ends("accuracy", *interval(accuracy[model]))
        cells["weights"] = mean_note(notes[model], "n_weights")
        sizes.add(f"{study}.networks.{model}", cells, [f"model/{model}"])
    tests = [difference(accuracy[model], accuracy[baseline]) for model in others]
    for model, test, p in zip(others, tests, holm([test.p for test in tests]), strict=True):
        cells = {"model": model, "baseline": baseline, "gap": test.value, "p": p}
        cells["speed"] = work[baseline] / work[model]
        against.add(
            f"{study}.networks.{model}.against", cells, [f"model/{name}" for name in predictions]
        )
    return [sizes, against]
