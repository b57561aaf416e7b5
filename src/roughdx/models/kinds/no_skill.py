"""The model that every other has to beat: each class's share of the training rows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from roughdx.models.kind import Candidate, Kind

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value

NO_SKILL = "no_skill"


def build(candidate: Candidate, cases: Cases) -> Any:
    from sklearn.dummy import DummyClassifier

    return DummyClassifier(strategy="prior")


def export(fitted: Any, inputs: Value) -> Value:
    return inputs.columns([0]) * 0 + fitted.class_prior_


KIND = Kind(
    "no_skill",
    (),
    build,
    export,
    form="raw",
    complexity=0,
    about="It gives every patient the same risk: the share of each class.",
)
