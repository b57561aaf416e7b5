"""A learning curve, its power law and its plateau."""

from typing import Any

import numpy as np
import polars as pl

from roughdx.analyses.comparison.performance import ACCURACY, MODEL
from roughdx.analyses.learning_curve.protocol import fit_power_law
from roughdx.evaluation.predicted_classes import accuracy_cells, fold_accuracies
from roughdx.provenance.facts import Column, Table

ABOUT = {"model": MODEL, "features": Column("Attribute set", "name")}
SIZE = Column("Training cases", "count")
LAW = "of accuracy = a · N^b + c, fitted by least squares to the mean accuracy at each size N."
UPPER = "over all draws of {plateau_from} cases or more: the upper half of the sizes."
POINTS = (
    ABOUT
    | ACCURACY
    | {
        "size": SIZE,
        "fitted": Column("Power law", "percent", "The fitted power law at {size} cases."),
    }
)
SUMMARY = ABOUT | {
    "attributes": Column("Attributes", "count"),
    "pool": Column("Training pool", "count", "Cases that the training sets are drawn from."),
    "test": Column("Test cases", "count", "The same for every draw, and never in the pool."),
    "draws": Column("Draws", "count", "Random training sets of each size."),
    "order": Column("Pool and test set", "text"),
    "last": Column("At the largest size", "percent2", "Mean accuracy with the most cases."),
    "plateau_from": SIZE,
    "plateau": Column("Plateau", "percent2", f"Mean accuracy {UPPER}"),
    "plateau_sd": Column("Plateau's SD", "percent2", f"Standard deviation of accuracy {UPPER}"),
    "scale": Column("a", "coefficient", f"The a {LAW}"),
    "exponent": Column("b", "coefficient", f"The b {LAW}"),
    "limit": Column("c", "coefficient", f"The c {LAW}"),
    "r2": Column("R²", "coefficient", f"The R² {LAW}"),
}


def learning_tables(study: str, about: dict[str, Any], calls: pl.DataFrame) -> list[Table]:
    """Summarise one learning curve, and fit a power law to it.

    `about` has the table cells that describe its design. `calls` has the predicted and the true
    class of each test case, for each training size and draw.
    """
    prefix = f"{study}.learning.{about['model']}.{about['features']}"
    by_size = calls.partition_by("size", maintain_order=True)
    sizes = np.array([at_size["size"][0] for at_size in by_size])
    accuracies = np.array([fold_accuracies(at_size) for at_size in by_size])
    means = accuracies.mean(axis=1)
    law = fit_power_law(sizes, means)
    points, summary = Table("learning_curve", POINTS), Table("learning", SUMMARY)
    for size, at_size, fitted in zip(sizes.tolist(), by_size, law(sizes), strict=True):
        cells = about | accuracy_cells(at_size) | {"size": size, "fitted": fitted}
        points.add(f"{prefix}.{size}", cells, ["cases"], calls={"size": size})
    half = len(sizes) // 2
    cells = {"last": means[-1], "plateau_from": sizes[half], "plateau": accuracies[half:].mean()}
    cells["plateau_sd"] = accuracies[half:].std(ddof=1)
    if np.ptp(means) > 0:
        cells["r2"] = 1 - ((means - law(sizes)) ** 2).mean() / means.var()
    summary.add(prefix, about | cells | vars(law), ["cases"])
    return [summary, points]
