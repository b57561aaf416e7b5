"""Whether the models' probabilities come true."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, scheme_names
from roughdx.evaluation.calibration import SUREST, bin_edges, brier, intercept, slope
from roughdx.evaluation.metrics.metric import scored_classes
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

LEAST = 10  # A point of fewer cases is noise, and could describe a patient.
ODDS = f"Probabilities are kept {SUREST:g} from the ends. Within each repeat, then averaged."
CLASS = Column("Class", "name")
SUMMARY = {
    "model": MODEL,
    "truth": CLASS,
    "brier": Column(
        "Brier score", "error", "The mean squared error of the probability of {truth}."
    ),
    "slope": Column(
        "Slope", "ratio", f"Of a logistic regression of {{truth}} on its log odds. {ODDS}"
    ),
    "intercept": Column(
        "Intercept", "ratio", f"The shift of the log odds that makes their mean right. {ODDS}"
    ),
}
IN_BIN = "the {count} predictions that give {truth} from {start} to {end}."
CURVE = {
    "model": MODEL,
    "truth": CLASS,
    "start": Column("From", "percent0"),
    "end": Column("To", "percent0"),
    "count": Column("Predictions", "count"),
    "expected": Column("Predicted probability", "percent", f"The mean probability in {IN_BIN}"),
    "observed": Column("Observed share", "percent", f"The share of {{truth}} cases in {IN_BIN}"),
}


def calibration_tables(
    study: str, classes: list[str], predictions: Mapping[str, Predictions], external: bool = False
) -> list[Table]:
    prefix, home = scheme_names(study, external)
    summary = Table(f"{prefix}calibration", SUMMARY)
    curve = Table(f"{prefix}calibration_curve", CURVE)
    for (model, made), label in product(predictions.items(), scored_classes(len(classes))):
        id, inputs = f"{home.format(model)}.calibration.{label + 1}", [f"model/{model}"]
        about = {"model": model, "truth": classes[label]}
        repeats = [(one.truth == label, one.scores[:, label]) for one in made.by("repeat")]
        cells: dict[str, object] = {
            statistic.__name__: np.mean([statistic(*one) for one in repeats])
            for statistic in (brier, slope, intercept)
        }
        summary.add(id, about | cells, inputs)
        positive, chance = made.truth == label, made.scores[:, label]
        edges = bin_edges(chance, LEAST * len(repeats))
        place = np.digitize(chance, edges[1:-1])
        for at, (start, end) in enumerate(pairwise(edges)):
            cells = {"start": start, "end": end, "count": (inside := place == at).sum()}
            cells |= {"expected": chance[inside].mean(), "observed": positive[inside].mean()}
            curve.add(f"{id}.bin.{at + 1}", about | cells, inputs)
    return [summary, curve]
