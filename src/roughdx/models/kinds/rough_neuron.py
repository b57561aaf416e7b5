"""A network of rough neurons, whose inputs and outputs are ranges."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from pydantic import Field

from roughdx.models.kind import Candidate, Kind
from roughdx.models.kinds import bp
from roughdx.models.sections import Network
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class RoughNeuron(Section):
    links: Literal["full", "excitatory", "inhibitory"] = "full"
    ranges: dict[str, str] = Field({})


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.methods.networks.rough_neuron import RoughNeuronClassifier

    return RoughNeuronClassifier(**candidate.arguments).set_params(
        ranges=cases.ranges(candidate[RoughNeuron].ranges)
    )


def export(fitted: Any, inputs: Value) -> Value:
    if bp.is_calibrated(fitted):
        values, (lows, highs) = bp.robust_values(fitted.robust_, inputs), fitted.ends_.T
        ends = (
            values.filled(fitted.least_).columns(lows),
            values.filled(fitted.greatest_).columns(highs),
        )
        return bp.committee(fitted, bp.robust(fitted.robust_, inputs).beside(*ends))
    low, high = (inputs.columns(ends) for ends in fitted.ends_.T)
    low = low.filled(high.filled(fitted.least_).at_most(fitted.least_))
    high = high.filled(low.at_least(fitted.greatest_))
    both = bp.standardised(fitted, low).beside(bp.standardised(fitted, high))
    *starts, reads = fitted.wiring_
    lower, upper, _ = bp.layers(fitted, reads, 2 * fitted.n_hidden_)
    first, second = (
        bp.tanh(bp.weighed(both.columns(start + np.arange(reads)), lower[half::2]))
        for half, start in enumerate(starts)
    )
    larger, smaller = first.at_least(second), first.at_most(second)
    net = larger @ upper[:, 1::2].T + smaller @ upper[:, 2::2].T + upper[:, 0]
    return bp.from_outputs(fitted, net)


KIND = Kind(
    "rough_neuron",
    (Network, RoughNeuron),
    build,
    export,
    form="gaps",
    seconds=bp.seconds,
    complexity=5,
    about="A neural network that reads each value as a range.",
)
