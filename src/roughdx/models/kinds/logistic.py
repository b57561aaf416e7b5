"""Logistic regression with a ridge penalty."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pydantic import PositiveFloat

from roughdx.models.kind import Candidate, Kind
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value


class Logistic(Section):
    c: PositiveFloat = 1.0


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.methods.logistic import logistic_regression

    return logistic_regression(candidate[Logistic].c, len(cases.classes), cases.inputs)


def export(fitted: Any, inputs: Value) -> Value:
    return (inputs @ fitted.coef_.T + fitted.intercept_).from_log_odds(len(fitted.coef_))


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    return resolve_name("roughdx.models.equation:equation")(fitted, cases, was_chosen)


KIND = Kind(
    "logistic",
    (Logistic,),
    build,
    export,
    formula=formula,
    complexity=2,
    about="One equation, with a weight for each attribute.",
)
