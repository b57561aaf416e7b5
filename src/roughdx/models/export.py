"""A fitted model as an ONNX graph, from the table's own values to probabilities and a call."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from onnx import ModelProto

from roughdx.models.graph import Graph, Value
from roughdx.models.parts import pipelines

Export = Callable[[Any, Value], Value]
Blend = Callable[[list[float], Iterable[Value]], Value]


def as_onnx(
    fitted: Any, exports: Mapping[str, Export], columns: int, blend: Blend | None = None
) -> ModelProto:
    """`exports` has the `Kind.export` of each of the model's pipelines, by label.

    `blend` combines the pipelines' probabilities. By default, a blend pools their log odds.
    """
    graph, classes = Graph(columns), len(fitted.classes_)
    parts = {
        label: exports[label](pipeline.classifier_, _prepared(pipeline.preparer_, graph.input))
        for label, pipeline in pipelines(fitted).items()
    }
    rounded = [_round_probabilities(part, classes) for part in parts.values()]
    probabilities = rounded[0]
    if blend := blend or (_pooled if getattr(fitted, "pools_", False) else None):
        weights = [fitted.weights_[label] for label in parts]
        probabilities = _round_probabilities(blend(weights, rounded), classes)
    if (threshold := getattr(fitted, "threshold_", None)) is None:
        predicted = probabilities.apply("ArgMax", axis=1, keepdims=0)
    else:
        predicted = (probabilities.columns(1) >= threshold).as_index()
    return graph.finish(probabilities, predicted, classes)


def _pooled(weights: list[float], parts: Iterable[Value]) -> Value:
    from roughdx.models.weighting import LEAST

    return weighted_sum(weights, (part.at_least(LEAST).apply("Log") for part in parts)).softmax()


def weighted_sum(weights: list[float], parts: Iterable[Value]) -> Value:
    first, *rest = (part * weight for weight, part in zip(weights, parts, strict=True))
    return sum(rest, first)


def _prepared(preparer: Any, cases: Value) -> Value:
    """Add the steps of `Preparer.transform` to the graph."""
    values = cases.columns(preparer.columns_)
    if preparer.form not in ("gaps", "codes", "table"):
        values = values.filled(preparer.typical_[preparer.columns_])
    instead = np.nan if preparer.form == "table" else preparer.typical_[preparer.columns_]
    for levels in preparer.rare_:
        values = values.equals(levels).apply("Where", instead, values)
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
