"""A random forest."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.shape import Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


class Forest(Section):
    trees: int = Field(100, ge=1, le=10_000)
    leaf: int = Field(1, ge=1)


def export(fitted: Any, inputs: Value) -> Value:
    return inputs.trees(fitted.votes(), len(fitted.classes_)) / fitted.trees


def seconds(candidate: Candidate, shape: Shape) -> float:
    return candidate[Forest].trees * (
        3e-5 + 1e-8 * shape.rows * np.log2(shape.rows) * shape.inputs**0.5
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
    estimator("roughdx.methods.forest.classifier:RandomForest"),
    export,
    form="raw",
    seconds=seconds,
    megabytes=megabytes,
    saved_bytes=saved_bytes,
    about="The vote of many decision trees.",
)
