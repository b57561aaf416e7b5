"""Histogram gradient boosting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.shape import Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


class Boosting(Section):
    rounds: int = Field(50, ge=1, le=10_000)
    shrinkage: float = Field(0.15, gt=0, le=1)
    depth: int = Field(3, ge=1, le=30)
    leaf: int = Field(10, ge=1)
    levels: int = Field(63, ge=2, le=255)
    sample: float = Field(1.0, gt=0, le=1)


def export(fitted: Any, inputs: Value) -> Value:
    outputs = len(fitted.start_)
    return (inputs.trees(fitted.trees(), outputs) + fitted.start_).from_log_odds(outputs)


def seconds(candidate: Candidate, shape: Shape) -> float:
    levels = candidate[Boosting].rounds * (shape.classes - 1) * candidate[Boosting].depth
    return levels * (3e-5 + 2e-9 * shape.rows * shape.inputs) / 3


def saved_bytes(candidate: Candidate, shape: Shape) -> float:
    """Estimate the size of the ONNX file, in which a leaf and its split take about 36 bytes."""
    settings, outputs = candidate[Boosting], 1 if shape.classes == 2 else shape.classes
    return 36 * settings.rounds * outputs * min(2**settings.depth, shape.rows / settings.leaf)


KIND = Kind(
    "boosting",
    (Boosting,),
    estimator("roughdx.methods.boosting.classifier:BoostedTrees"),
    export,
    form="raw",
    seconds=seconds,
    megabytes=lambda candidate, shape: (
        7e-4 * min(candidate[Boosting].levels, shape.rows) * shape.inputs
    ),
    saved_bytes=saved_bytes,
    about="Many small decision trees, each mending the errors of those before.",
)
