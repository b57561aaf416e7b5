"""What nested tuning and blending chose, and how often."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.comparison.training import Notes
from roughdx.provenance.facts import Column, Table

CHOICES = {
    "model": MODEL,
    "candidate": Column("Candidate", "name"),
    "splits": Column("Training folds", "count"),
    "chosen": Column(
        "Folds that chose it", "count", "{candidate} has weight in {chosen} of {splits} folds."
    ),
    "weight": Column(
        "Mean weight", "percent0", "The weight of {candidate} in {model}, over {splits} folds."
    ),
    "final": Column(
        "Weight in the saved model", "percent0", "Chosen in the same way, on all the cases."
    ),
}


def choice_table(study: str, notes: Notes, finals: Mapping[str, dict[str, Any]]) -> Table:
    table = Table("choices", CHOICES)
    for model, fits in notes.items():
        final = finals[model].get("weights", {})
        for place, candidate in enumerate(final if len(final) > 1 else (), 1):
            weights = np.array([fit["weights"][candidate] for fit in fits])
            cells = {"model": model, "candidate": candidate, "final": final[candidate]}
            cells |= {"splits": len(fits), "chosen": (weights > 0).sum(), "weight": weights.mean()}
            table.add(f"{study}.{model}.choice.{place}", cells, [f"model/{model}"])
    return table
