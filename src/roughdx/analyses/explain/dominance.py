"""Whether one attribute gives most of a model's skill, as a column that leaks the label would."""

from collections.abc import Mapping
from typing import Any

from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.explain.importance import importances
from roughdx.provenance.facts import Column, Table

MOST = 0.5
COLUMNS = {
    "model": MODEL,
    "attribute": Column("Attribute", "name"),
    "share": Column(
        "Share of the skill",
        "percent0",
        "How much worse the Brier score is when {attribute} comes from another patient, over the "
        "loss if everything did. That is twice the gain over no skill or, if larger, the sum of "
        "all attributes' losses.",
    ),
}


def dominance_table(
    study: str,
    features: list[str],
    losses: Mapping[str, Mapping[str, Any]],
    briers: Mapping[str, float],
) -> Table:
    """A row for each model that rests on one attribute. `briers` includes that of `no_skill`."""
    table = Table("dominance", COLUMNS)
    for model, saved in losses.items():
        alone = {at: lost for at, lost in importances(saved, "brier").items() if at < len(features)}
        gain = briers["no_skill"] - briers[model]
        if len(features) < 2 or not alone or gain <= 0:
            continue
        column, lost = next(iter(alone.items()))
        # A calibrated model that is given another patient's values loses its gain twice over.
        whole = max(2 * gain, sum(loss.value for loss in alone.values()), lost.value)
        if lost.value > MOST * whole and lost.ends()[0] > 0:
            cells = {"model": model, "attribute": features[column], "share": lost.value / whole}
            table.add(f"{study}.{model}.dominance", cells, [f"model/{model}", "scores"])
    return table
