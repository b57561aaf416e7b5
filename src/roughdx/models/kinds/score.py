"""A score or marker that the clinic already has, turned into probabilities inside the folds."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from roughdx.data.tables.spec import Text
from roughdx.models.kind import Candidate, Kind
from roughdx.models.kinds import logistic
from roughdx.settings import Section, refuse

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class Score(Section):
    column: Text


def complete(stated: dict[str, Any]) -> dict[str, Any]:
    if "columns" in stated or not isinstance(stated.get("column"), str | int):
        raise refuse("column", "should name the one column that holds the score.")
    return stated | {"columns": [stated["column"]]}


def build(candidate: Candidate, cases: Cases) -> Any:
    return resolve_name("roughdx.methods.calibrated_score:CalibratedScore")()


def export(fitted: Any, inputs: Value) -> Value:
    if fitted.scale_name_ != "linear":
        kept = inputs.at_least(fitted.least_)
        if fitted.scale_name_ == "logit":
            kept = kept.at_most(fitted.most_) / (1 - kept.at_most(fitted.most_))
        inputs = kept.apply("Log")
    return logistic.export(fitted.logistic_, (inputs - fitted.mean_) / fitted.spread_)


KIND = Kind(
    "score",
    (Score,),
    build,
    export,
    form="raw",
    complete=complete,
    complexity=1,
    about="A score or marker that already exists, turned into a risk.",
)
