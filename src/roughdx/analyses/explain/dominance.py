"""Whether one attribute gives most of a model's skill, as a column that leaks the label would."""

from collections.abc import Mapping
from typing import Any

from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.explain.importance import importances
from roughdx.provenance.facts import Column, Table

DOMINANT_SHARE = 0.5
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
    """List each model that gets most of its skill from one attribute.

    `losses` has each model's saved permutation losses. `briers` has each model's Brier score,
    including that of `no_skill`.
    """
    table = Table("dominance", COLUMNS)
    for model, saved in losses.items():
        single_attributes = {
            index: lost
            for index, lost in importances(saved, "brier").items()
            if index < len(features)
        }
        gain = briers["no_skill"] - briers[model]
        if len(features) < 2 or not single_attributes or gain <= 0:
            continue
        column, lost = next(iter(single_attributes.items()))
        # A calibrated model that is given another patient's values loses its gain twice over.
        total_loss = max(
            2 * gain, sum(loss.value for loss in single_attributes.values()), lost.value
        )
        if lost.value > DOMINANT_SHARE * total_loss and lost.ends()[0] > 0:
            cells = {
                "model": model,
                "attribute": features[column],
                "share": lost.value / total_loss,
            }
            table.add(f"{study}.{model}.dominance", cells, [f"model/{model}", "scores"])
    return table
