"""The BP network, and the parts of its graph and its cost that the other networks share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from roughdx.methods import limits as most
from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.sections import Network
from roughdx.models.shape import Limit, Shape

if TYPE_CHECKING:
    from roughdx.models.graph import Value


# What the rough-set networks leave out of the shared sections.
NO_SEARCH = ("search", "search_population", "search_generations")


def tanh(net: Value) -> Value:
    """The rational function of `methods.networks.forward`, which differs from tanh by 5e-6."""
    x = net.at_least(-6.5).at_most(6.5)
    s = x * x
    above = (11.635012349 * s + 744.45313061) * s + 6533.4885138
    below = ((s + 143.48262130) * s + 3072.7404659) * s + 6723.9501486
    return x * (0.028323392746 + above / below)


def weighed(sources: Value, layer: np.ndarray) -> Value:
    """Each node's weighted sum. A row of `layer` is a node's threshold and then its weights."""
    return sources @ layer[:, 1:].T + layer[:, 0]


def layers(fitted: Any, inputs: int, hidden: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The hidden layer, the output layer, and any weights that follow them."""
    top, outputs = hidden * (inputs + 1), fitted.n_outputs_
    lower, upper, rest = np.split(fitted.weights_, [top, top + outputs * (hidden + 1)])
    return lower.reshape(hidden, -1), upper.reshape(outputs, -1), rest


def standardised(fitted: Any, inputs: Value) -> Value:
    return (inputs - fitted.mean_) / fitted.scale_


def from_outputs(fitted: Any, net: Value) -> Value:
    return (0.5 + 0.5 * tanh(0.5 * net)).probabilities(fitted.n_outputs_)


def is_calibrated(fitted: Any) -> bool:
    return bool(fitted.members_)


def robust_values(scale: Any, inputs: Value) -> Value:
    """Add the steps of `RobustScale.values` to the graph."""
    from roughdx.methods.networks.calibrated.inputs import REACH

    values = inputs
    for time in range(1, scale.roots.max() + 1):
        kept = inputs.apply("IsNaN").apply("Or", scale.roots < time)
        values = values.where(kept, values.at_least(0).apply("Sqrt"))
    scaled = ((values - scale.centre) / scale.scale).at_least(-1e6).at_most(1e6)
    squeezed = scaled / (1 + (scaled / REACH) * (scaled / REACH)).apply("Sqrt")
    return inputs.where(inputs.apply("IsNaN"), squeezed)


def robust(scale: Any, inputs: Value) -> Value:
    values = robust_values(scale, inputs).filled(0.0)
    flags = [inputs.columns(scale.flagged).apply("IsNaN").as_double()] if len(scale.flagged) else []
    return values.beside(*flags)


def committee(fitted: Any, inputs: Value) -> Value:
    """Add the steps of `methods.networks.calibrated.committee.averaged` to the graph."""
    parts = []
    for member in fitted.members_:
        hidden, first, stagger, reads, direct, paired = member.wiring
        lower, upper = np.split(member.weights, [hidden * (reads + 1)])
        lower, upper = lower.reshape(hidden, reads + 1), upper.reshape(fitted.n_outputs_, -1)
        sources = [inputs.columns(np.arange(direct))] if direct else []
        if paired:
            halves = (
                (first + half * stagger + np.arange(reads), lower[half::2]) for half in (0, 1)
            )
            first_half, other = (
                tanh(weighed(inputs.columns(read), layer)) for read, layer in halves
            )
            turns = np.arange(hidden).reshape(2, -1).T.ravel()
            sources.insert(
                0, first_half.at_least(other).beside(first_half.at_most(other)).columns(turns)
            )
        elif hidden:
            sources.insert(0, tanh(weighed(inputs.columns(first + np.arange(reads)), lower)))
        # A network that reads nothing still has its thresholds.
        net = (
            weighed(sources[0].beside(*sources[1:]), upper)
            if sources
            else inputs.columns([0]) * 0 + upper[:, 0]
        )
        parts.append(net.from_log_odds(fitted.n_outputs_) * member.share)
    return sum(parts[1:], parts[0])


def export(fitted: Any, inputs: Value) -> Value:
    if is_calibrated(fitted):
        return committee(fitted, robust(fitted.robust_, inputs))
    lower, upper, _ = layers(fitted, fitted.n_features_in_, fitted.n_hidden_)
    return from_outputs(fitted, weighed(tanh(weighed(standardised(fitted, inputs), lower)), upper))


def seconds(candidate: Candidate, shape: Shape) -> float:
    """Estimate the time of one fit, from how often each weight meets each row."""
    network, trainer = candidate[Network], candidate[Network].trainer
    weights = shape.weights(network.hidden)
    passes = (
        3
        * (1500 if candidate.is_calibrated else network.epochs)
        * (10 if trainer == "sequential" else 1)
    )
    if trainer == "levenberg_marquardt":
        passes += min(network.epochs, 200) * weights
    return 6e-11 * passes * shape.rows * weights


def limits(candidate: Candidate, shape: Shape) -> Iterator[Limit]:
    if candidate[Network].trainer == "levenberg_marquardt":
        method, weights = "Levenberg–Marquardt", shape.weights(candidate[Network].hidden)
        instead = "Use the trainer adaptive or momentum, and leave out `trainers`."
        yield Limit(method, "rows", shape.rows, most.LM_MAX_ROWS, instead)
        yield Limit(method, "weights", weights, most.LM_MAX_WEIGHTS, instead)


KIND = Kind(
    "bp",
    (Network,),
    estimator("roughdx.methods.networks.backprop:BPClassifier"),
    export,
    seconds=seconds,
    limits=limits,
    complexity=5,
    about="A small neural network.",
)
