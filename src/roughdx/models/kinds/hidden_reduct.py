"""A BP network that keeps only a reduct of its hidden nodes."""

from __future__ import annotations

from pydantic import Field

from roughdx.models.kind import Kind, estimator
from roughdx.models.kinds import bp
from roughdx.models.sections import Network, Reduct
from roughdx.settings import Section


class HiddenReduct(Section):
    retrain: int = Field(100, ge=0, le=1_000_000)


KIND = Kind(
    "hidden_reduct",
    (Network, Reduct, HiddenReduct),
    estimator("roughdx.methods.networks.hidden_reduct:HiddenReductClassifier"),
    bp.export,
    unused=("discretisation", *bp.NO_SEARCH),
    seconds=bp.seconds,
    complexity=5,
    about="A neural network from which rough sets remove spare nodes.",
)
