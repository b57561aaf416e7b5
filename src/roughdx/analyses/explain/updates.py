"""Which update the closed test chose for each model that has a parent."""

import hashlib
from collections.abc import Mapping
from typing import Any

from roughdx.analyses.comparison.performance import MODEL
from roughdx.provenance.facts import Column, Table

CHOICES = {
    "none": "no change",
    "intercept": "a new intercept",
    "slope": "a new intercept and slope",
    "refit": "a refit of the coefficients",
}
_SUM = "the parent's log odds or, in a Cox equation, its log hazard ratio"
COLUMNS = {
    "model": MODEL,
    "chosen": Column("Update", "text", "Chosen on all cases by Vergouwe's closed test, at 5%."),
    "intercept": Column("Intercept", "digits", f"What is added to {{slope}} times {_SUM}."),
    "slope": Column("Slope", "digits", f"What {_SUM} is multiplied by."),
    "agreeing": Column(
        "Folds that chose the same", "percent0", "Each training fold ran the test for itself."
    ),
    "refit": Column("Refit offered", "name", "A refit needs the terms of the parent's equation."),
    "parent": Column("Parent's hash", "name", "The SHA-256 of its file, or of its equation."),
}


def update_table(study: str, updates: Mapping[str, tuple[Any, ...]]) -> Table:
    """`updates` has each model's settings, the notes on its folds, and those on its final fit."""
    table = Table("updates", COLUMNS)
    for model, (settings, folds, final) in updates.items():
        update = final["update"]
        cells = {
            "model": model,
            "chosen": CHOICES[update["name"]],
            "agreeing": sum(fold["update"]["name"] == update["name"] for fold in folds)
            / len(folds),
            "refit": "yes" if update["can_refit"] else "no",
            "parent": settings.sha256 or hashlib.sha256(settings.equation.encode()).hexdigest(),
        }
        if update["name"] in ("intercept", "slope"):
            cells |= {key: update[key] for key in ("intercept", "slope")}
        table.add(f"{study}.{model}.update", cells, [f"model/{model}"])
    return table
