"""A network whose hidden nodes are rough-set rules."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from roughdx.methods import limits as most
from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.kinds import bp
from roughdx.models.sections import Network, Reduct
from roughdx.models.shape import Limit, Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.models.graph import Value


class RuleNetwork(Section):
    pruning: Literal["weight", "heaviest", "entropy", "none"] = "weight"


def _firing(fitted: Any, inputs: Value) -> Value:
    """Add `rule_nodes.firing` to the graph. Short rules are padded with true conditions."""
    rules, far = fitted.rules_, 1e6
    longest = max([1, *(len(rule["conditions"]) for rule in rules)])
    padded = np.tile([0, -np.inf, np.inf], (max(len(rules), 1), longest, 1))
    for row, rule in zip(padded, rules, strict=False):
        row[: len(rule["conditions"])] = np.reshape(rule["conditions"], (-1, 3))
    columns, low, high = padded[..., 0].astype(int), padded[..., 1], padded[..., 2]
    unit = np.where(np.isinf(low) & np.isinf(high), 1, 0.5 * fitted.scale_[columns])
    values = inputs.columns(columns)
    depth = ((values - low).at_most(high - values) / unit).apply("ReduceMin", [2], keepdims=0)
    depth = depth.at_most(far).at_least(-far)
    return 0.5 + 0.5 * depth / (1 + depth * depth).apply("Sqrt")


def export(fitted: Any, inputs: Value) -> Value:
    if bp.is_calibrated(fitted):
        fired = _firing(fitted, inputs.filled(fitted.robust_.median))
        return bp.committee(fitted, bp.robust(fitted.robust_, inputs).beside(fired))
    rules, outputs, firing = fitted.rules_, fitted.n_outputs_, _firing(fitted, inputs)
    layer = np.zeros((outputs, 1 + max(len(rules), 1)))
    for place, rule in enumerate(rules, 1):
        # With one output, the first class's rules subtract.
        sign = -1 if outputs == 1 and not rule["label"] else 1
        layer[rule["label"] % outputs, place] = sign * rule["weight"]
    starts = np.searchsorted([rule["label"] for rule in rules], range(outputs))
    layer[:, 0] = fitted.weights_[starts + np.arange(outputs)]
    return bp.from_outputs(fitted, bp.weighed(firing, layer))


def seconds(candidate: Candidate, shape: Shape) -> float:
    return bp.seconds(candidate, shape) + 1e-7 * shape.rows**2 * shape.inputs**0.5


def limits(candidate: Candidate, shape: Shape) -> Iterator[Limit]:
    instead = "Use the kind boosting, or {kind: bp, inputs: reduct}."
    yield Limit("rule induction", "rows", shape.rows, most.RULES_MAX_ROWS, instead)
    yield Limit("rule induction", "inputs", shape.inputs, most.RULES_MAX_ATTRIBUTES, instead)


KIND = Kind(
    "rule_network",
    (Network, Reduct, RuleNetwork),
    estimator("roughdx.methods.networks.rule_network:RuleNetworkClassifier"),
    export,
    unused=("hidden", *bp.NO_SEARCH),
    form="raw",
    seconds=seconds,
    limits=limits,
    complexity=4,
    about="A neural network built from if-then rules.",
)
