"""The BP network, started from the weights that a genetic algorithm finds."""

from __future__ import annotations

from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.kinds import bp
from roughdx.models.sections import GA, Network
from roughdx.models.shape import Shape


def search_seconds(ga: GA, weights: int, shape: Shape) -> float:
    return 3e-11 * ga.population * ga.generations * shape.rows * weights


def seconds(candidate: Candidate, shape: Shape) -> float:
    search = search_seconds(candidate[GA], shape.weights(candidate[Network].hidden), shape)
    return search + bp.seconds(candidate, shape)


KIND = Kind(
    "ga_bp",
    (Network, GA),
    estimator("roughdx.methods.networks.ga_bp:GABPClassifier"),
    bp.export,
    seconds=seconds,
    limits=bp.limits,
    complexity=5,
    about="A small neural network whose starting weights a genetic search picks.",
)
