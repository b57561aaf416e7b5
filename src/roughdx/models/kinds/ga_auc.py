"""A linear score whose area under the ROC curve a genetic algorithm maximises."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.kinds import bp, ga_bp
from roughdx.models.sections import GA
from roughdx.models.shape import Shape

if TYPE_CHECKING:
    from roughdx.models.graph import Value


def export(fitted: Any, inputs: Value) -> Value:
    return (bp.standardised(fitted, inputs) @ fitted.coef_.T).platt(fitted.sigmoids_)


def seconds(candidate: Candidate, shape: Shape) -> float:
    return ga_bp.search_seconds(candidate[GA], shape.weights(10), shape)


KIND = Kind(
    "ga_auc",
    (GA,),
    estimator("roughdx.methods.ranking.ga_auc:GAAUCClassifier"),
    export,
    seconds=seconds,
    complexity=3,
    about="A weighted sum of the attributes, with weights from a genetic search.",
)
