"""Whether the models' probabilities come true."""

from collections.abc import Mapping
from itertools import pairwise, product

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, ends, scheme_names, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration import SUREST, bin_edges
from roughdx.evaluation.comparison import exact_interval
from roughdx.evaluation.influence import Figure, figures
from roughdx.evaluation.metrics.metric import scored_classes
from roughdx.evaluation.predictions import Predictions
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

MIN_CASES_PER_BIN = 10  # A point of fewer cases is noise, and could describe a patient.
FAR_SLOPE, FAR_INTERCEPT = 1.25, 0.25
ODDS = f"Probabilities are kept {SUREST:g} from the ends. Within each repeat, then averaged."
CLASS = Column("Class", "name")
BY_PATIENT = "It is from each patient's influence on the figure, over all their rows and repeats."
LINE = {
    "slope": Column(
        "Slope", "ratio", f"Of a logistic regression of {{truth}} on its log odds. {ODDS}"
    ),
    "intercept": Column(
        "Intercept", "ratio", f"The shift of the log odds that makes their mean right. {ODDS}"
    ),
}
SUMMARY = {
    "model": MODEL,
    "truth": CLASS,
    "brier": Column(
        "Brier score", "error", "The mean squared error of the probability of {truth}."
    ),
    **with_ends("slope", LINE["slope"], BY_PATIENT),
    **with_ends("intercept", LINE["intercept"], BY_PATIENT),
    "verdict": Column(
        "Fault",
        "text",
        f"Stated if the slope is beyond {FAR_SLOPE} times or over one, or the intercept beyond "
        f"{FAR_INTERCEPT} from zero, and its interval leaves out the ideal.",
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
    **with_ends(
        "observed",
        Column("Observed share", "percent", f"The share of {{truth}} cases in {IN_BIN}"),
        "Clopper and Pearson's, for the patients in the bin in an average repeat.",
    ),
}


def _fault(statistics: Mapping[str, Figure]) -> str | None:
    """Say in words how the risks are clearly miscalibrated, or return None if they are not."""
    slope, shift = statistics.get("slope", Figure(1, 1, 1)), statistics["intercept"]
    faults = {
        "too low": shift.value > FAR_INTERCEPT and shift.low > 0,
        "too high": shift.value < -FAR_INTERCEPT and shift.high < 0,
        "too extreme": slope.value < 1 / FAR_SLOPE and slope.high < 1,
        "too cautious": slope.value > FAR_SLOPE and slope.low > 1,
    }
    return " and ".join(fault for fault, holds in faults.items() if holds) or None


def calibration_tables(
    study: str, cases: Cases, predictions: Mapping[str, Predictions], external: bool = False
) -> list[Table]:
    (prefix, id_pattern), classes = scheme_names(study, external), cases.classes
    summary = Table(f"{prefix}calibration", SUMMARY)
    curve = Table(f"{prefix}calibration_curve", CURVE)
    for (model, held_out), label in product(predictions.items(), scored_classes(len(classes))):
        id, inputs = f"{id_pattern.format(model)}.calibration.{label + 1}", [f"model/{model}"]
        about = {"model": model, "truth": classes[label]}
        # With no skill, risks differ only by the folds' rounding, and their slope means nothing.
        names = ["intercept"] if model == NO_SKILL else ["intercept", "slope"]
        positive, risk = held_out.truth == label, held_out.scores[:, label]
        cells: dict[str, object] = {"brier": ((risk - positive) ** 2).mean()}
        statistics = figures(held_out, cases, names, [label])
        for name, figure in statistics.items():
            cells |= {name: figure.value} | ends(name, figure.low, figure.high)
        summary.add(id, about | cells | {"verdict": _fault(statistics)}, inputs)
        repeats = held_out.frame["repeat"].n_unique()
        groups = cases.groups[cases.positions(held_out.frame["row"].to_numpy())]
        edges = bin_edges(risk, MIN_CASES_PER_BIN * repeats)
        bin_of_case = np.digitize(risk, edges[1:-1])
        for bin_index, (start, end) in enumerate(pairwise(edges)):
            cells = {
                "start": start,
                "end": end,
                "count": (inside := bin_of_case == bin_index).sum(),
            }
            cells |= {"expected": risk[inside].mean(), "observed": positive[inside].mean()}
            effective_cases = min(inside.sum() / repeats, len(np.unique(groups[inside])))
            cells |= ends(
                "observed",
                *exact_interval(positive[inside].mean() * effective_cases, effective_cases),
            )
            curve.add(f"{id}.bin.{bin_index + 1}", about | cells, inputs)
    return [summary, curve]
