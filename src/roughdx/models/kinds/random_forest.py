"""scikit-learn's random forest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from roughdx.models.kind import Candidate, Kind
from roughdx.models.shape import Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class Forest(Section):
    trees: int = Field(100, ge=1, le=10_000)
    leaf: int = Field(1, ge=1)


def build(candidate: Candidate, cases: Cases) -> Any:
    from sklearn.ensemble import RandomForestClassifier

    return RandomForestClassifier(candidate[Forest].trees, min_samples_leaf=candidate[Forest].leaf)


def export(fitted: Any, inputs: Value) -> Value:
    classes = len(fitted.classes_)
    trees = (
        (label, (*forks, tree.value[:, 0, label], tree.children_left < 0))
        for tree in (estimator.tree_ for estimator in fitted.estimators_)
        for forks in [(tree.feature, tree.threshold, tree.children_left, tree.children_right)]
        for label in range(classes)
    )
    # scikit-learn's trees see their inputs in single precision.
    return inputs.rounded_to_single().trees(trees, classes) / len(fitted.estimators_)


def seconds(candidate: Candidate, shape: Shape) -> float:
    return candidate[Forest].trees * (
        1e-3 + 6e-8 * shape.rows * np.log2(shape.rows) * shape.inputs**0.5
    )


def megabytes(candidate: Candidate, shape: Shape) -> float:
    return 4e-4 * candidate[Forest].trees * shape.rows * shape.classes


def saved_bytes(candidate: Candidate, shape: Shape) -> float:
    """Estimate the size of the ONNX file for random labels, which give the largest trees."""
    per_row = 14 * (shape.classes - 1)
    return per_row * candidate[Forest].trees * shape.rows / candidate[Forest].leaf


KIND = Kind(
    "random_forest",
    (Forest,),
    build,
    export,
    seconds=seconds,
    megabytes=megabytes,
    saved_bytes=saved_bytes,
    about="The vote of many decision trees.",
)
