"""Each fold's scores as facts, so that two runs can be paired from what git holds."""

import numpy as np

from roughdx.analyses.comparison.performance import MODEL
from roughdx.evaluation.designs import PRIMARIES
from roughdx.evaluation.estimates import Estimate, Estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.provenance.facts import Column, Facts, Table

FOLDS = {"model": MODEL} | {
    name: Column(METRICS[name].label, METRICS[name].style, "On the cases of one fold.")
    for name in PRIMARIES
}
CASES = Column("Independent cases", "mean", "The most that the score can be worth.")
MIX = Column("Error from a class's share", "error", "Its part in the score's standard error.")


def fold_tables(study: str, estimated: Estimates, classes: int) -> list[Table]:
    mixes = [f"mix_{label + 1}" for label in range(classes)]
    folds, bases = (
        Table("folds", FOLDS),
        Table("fold_basis", {"cases": CASES} | dict.fromkeys(mixes, MIX)),
    )
    for model, own in estimated.items():
        inputs, each = [f"model/{model}"], round(1 + 1 / own["brier"].test_to_train)
        for at in range(len(own["brier"].folds)):
            cells = {"model": model} | {name: own[name].folds[at] for name in PRIMARIES}
            folds.add(f"{study}.{model}.fold.{at // each + 1}.{at % each + 1}", cells, inputs)
        for name in PRIMARIES:
            basis = {"cases": own[name].cases} | dict(zip(mixes, own[name].mix, strict=True))
            bases.add(f"{study}.{model}.basis.{name}", basis, inputs)
    return [folds, bases]


def published_estimate(facts: Facts, study: str, model: str, metric: str) -> Estimate | None:
    """None for a run that published no scores of folds."""
    if not (rows := facts.table(study, "folds", model=model)):
        return None
    basis = facts[f"{study}.{model}.basis.{metric}.cases"].row
    cases, *mix = (fact.value for fact in basis.facts())
    return Estimate(
        facts[f"{study}.{model}.{metric}"].value,
        np.array([row[metric].value if metric in row else np.nan for row in rows]),
        cases,
        1 / (facts[f"{study}.design.cv.folds"].value - 1),
        np.array(mix),
        METRICS[metric].of_risks,
    )
