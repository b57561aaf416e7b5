"""A BP network on the union of the shortest reducts, with the core linked to the outputs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from roughdx.methods import limits as most
from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.kinds import bp
from roughdx.models.sections import Network, Reduct
from roughdx.models.shape import Limit, Shape

if TYPE_CHECKING:
    from roughdx.models.graph import Value


def export(fitted: Any, inputs: Value) -> Value:
    if bp.is_calibrated(fitted):
        flags = range(fitted.n_features_in_, fitted.robust_.width)
        read = bp.robust(fitted.robust_, inputs).columns([*fitted.core_, *fitted.inputs_, *flags])
        return bp.committee(fitted, read)
    scaled = bp.standardised(fitted, inputs)
    lower, upper, direct = bp.layers(fitted, len(fitted.inputs_), fitted.n_hidden_)
    net = bp.weighed(bp.tanh(bp.weighed(scaled.columns(fitted.inputs_), lower)), upper)
    if len(fitted.core_):
        net = net + scaled.columns(fitted.core_) @ direct.reshape(fitted.n_outputs_, -1).T
    return bp.from_outputs(fitted, net)


def limits(candidate: Candidate, shape: Shape) -> Iterator[Limit]:
    instead = "Use one reduct: {kind: bp, inputs: reduct}."
    widest = most.ALL_REDUCTS_MAX_ATTRIBUTES
    yield Limit("the search for all reducts", "inputs", shape.inputs, widest, instead)


KIND = Kind(
    "union_core",
    (Network, Reduct),
    estimator("roughdx.methods.networks.union_core:UnionCoreClassifier"),
    export,
    unused=bp.NO_SEARCH,
    form="raw",
    seconds=bp.seconds,
    limits=limits,
    complexity=5,
    about="A neural network on the attributes that rough sets find to matter.",
)
