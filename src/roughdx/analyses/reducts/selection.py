"""How often each attribute is in the reduct of a training split."""

import numpy as np

from roughdx.provenance.facts import Column, Table

SHOWN = 40


def selection_tables(study: str, features: list[str], reducts: list[list[int]]) -> list[Table]:
    splits = Column("Training splits", "count")
    counts = np.bincount(np.concatenate(reducts), minlength=len(features))
    per_attribute = Table(
        "selection",
        {
            "name": Column("Attribute", "name"),
            "count": Column("Times selected", "count"),
            "splits": splits,
            "share": Column("Selected", "percent0", "{name} is in {count} of {splits} reducts."),
        },
    )
    for column in np.argsort(-counts, kind="stable")[:SHOWN]:
        cells = {"name": features[column], "count": counts[column], "splits": len(reducts)}
        share = {"share": counts[column] / len(reducts)}
        per_attribute.add(f"{study}.reduct.attribute.{column + 1}", cells | share, ["reducts"])
    sizes = Table(
        "reduct_sizes",
        {
            "splits": splits,
            "mean": Column("Mean size", "mean", "Attributes kept, over {splits} training splits."),
            "shown": Column("Attributes charted", "count", "The most often selected."),
        },
    )
    cells = {
        "splits": len(reducts),
        "mean": counts.sum() / len(reducts),
        "shown": len(per_attribute.rows),
    }
    sizes.add(f"{study}.reduct.folds", cells, ["reducts"])
    return [per_attribute, sizes]
