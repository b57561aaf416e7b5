"""A fitted model as an ONNX graph, from the table's own values to probabilities and a call.

Only attributes of the fitted objects are read, so the arrays of an old file can stand in for them.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from onnx import ModelProto

from roughdx.models.graph import Graph, Value
from roughdx.models.parts import pipelines

Export = Callable[[Any, Value], Value]


def as_onnx(fitted: Any, exports: Mapping[str, Export], columns: int) -> ModelProto:
    """`exports` has the `Kind.export` of each of its pipelines."""
    graph, classes = Graph(columns), len(fitted.classes_)
    parts = {
        label: exports[label](one.classifier_, _prepared(one.preparer_, graph.input))
        for label, one in pipelines(fitted).items()
    }
    first, *rest = (_round_probabilities(one, classes) for one in parts.values())
    weights = [getattr(fitted, "weights_", {}).get(label, 1) for label in parts]
    if getattr(fitted, "pools_", False):
        from roughdx.models.weighting import LEAST

        logs = (one.at_least(LEAST).apply("Log") for one in (first, *rest))
        first = _round_probabilities(_weighted_sum(weights, logs).softmax(), classes)
    elif rest:  # The blends of format 1 are means of probabilities.
        first = _round_probabilities(_weighted_sum(weights, (first, *rest)), classes)
    probabilities = first
    if (threshold := getattr(fitted, "threshold_", None)) is None:
        predicted = probabilities.apply("ArgMax", axis=1, keepdims=0)
    else:
        predicted = (probabilities.columns(1) >= threshold).as_index()
    return graph.finish(probabilities, predicted, classes)


def _weighted_sum(weights: list[float], parts: Iterable[Value]) -> Value:
    first, *rest = (part * weight for weight, part in zip(weights, parts, strict=True))
    return sum(rest, first)


def _prepared(preparer: Any, cases: Value) -> Value:
    """As `Preparer.transform`."""
    values = cases.columns(preparer.columns_)
    if preparer.form not in ("gaps", "codes"):
        values = values.filled(preparer.typical_[preparer.columns_])
    for levels in getattr(preparer, "rare_", ()):
        values = values.equals(levels).apply("Where", preparer.typical_[preparer.columns_], values)
    if (is_level := ~np.isnan(preparer.levels_)).any():
        kept = values.apply("IsNaN").apply("Or", ~is_level)
        values = values.where(kept, values.equals(preparer.levels_).as_double())
    return (values - preparer.mean_) / preparer.scale_


def _round_probabilities(probabilities: Value, classes: int) -> Value:
    """Round as training does, so that a threshold meets the same numbers that set it."""
    rounded = probabilities.rounded_to_single()
    largest = rounded.apply("ArgMax", axis=1).apply("Equal", np.arange(classes))
    others = largest.apply("Where", 0.0, rounded)
    return (1 - others.sum()).where(largest, rounded)
