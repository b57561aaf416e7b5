"""scikit-learn's histogram gradient boosting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from roughdx.internals import boosted_trees
from roughdx.models.kind import Candidate, Kind
from roughdx.models.shape import Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class Boosting(Section):
    rounds: int = Field(50, ge=1, le=10_000)
    shrinkage: float = Field(0.15, gt=0, le=1)
    depth: int = Field(3, ge=1, le=30)
    leaf: int = Field(10, ge=1)
    levels: int = Field(63, ge=2, le=255)
    sample: float = Field(1.0, gt=0, le=1)


def build(one: Candidate, cases: Cases) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier

    own = one[Boosting]
    return HistGradientBoostingClassifier(
        max_iter=own.rounds,
        learning_rate=own.shrinkage,
        max_depth=own.depth,
        min_samples_leaf=own.leaf,
        l2_regularization=1.0,
        max_features=own.sample,
        max_bins=own.levels,
        early_stopping=False,  # It would hold out rows at random, and so divide a patient's.
    )


def export(fitted: Any, inputs: Value) -> Value:
    start, rounds = boosted_trees(fitted)
    fields = ("feature_idx", "num_threshold", "left", "right", "value")
    trees = (
        (output, [*(nodes[field] for field in fields), nodes["is_leaf"] > 0])
        for one in rounds
        for output, nodes in enumerate(one)
    )
    return (inputs.trees(trees, len(start)) + start).from_log_odds(len(start))


def seconds(one: Candidate, shape: Shape) -> float:
    levels = one[Boosting].rounds * (shape.classes - 1) * one[Boosting].depth
    return levels * (5e-4 + 3e-9 * shape.rows * shape.inputs) / 3


KIND = Kind(
    "Gradient boosting",
    (Boosting,),
    build,
    export,
    form="raw",
    seconds=seconds,
    about="Many small decision trees, each mending the errors of those before.",
)
