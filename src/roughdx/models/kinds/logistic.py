"""Logistic regression with a ridge penalty, and straight lines or splines."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pydantic import PositiveFloat

from roughdx.models.kind import Candidate, Kind
from roughdx.models.splines.settings import (
    Splines,
    require_knots_within,
    spline_limits,
    spline_seconds,
    stated_curves,
)
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value


class Logistic(Section):
    c: PositiveFloat = 1.0
    splines: Splines = "none"


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.methods.logistic import logistic_regression
    from roughdx.models.splines.logistic import SplineLogistic

    settings = candidate[Logistic]
    if candidate.has_splines:
        return SplineLogistic(stated_curves(settings.splines, cases), cases.categorical, settings.c)
    return logistic_regression(settings.c, len(cases.classes), cases.inputs)


def check(candidate: Candidate, cases: Cases, home: str) -> None:
    require_knots_within(candidate[Logistic].splines, cases, f"{home}: splines")


def export(fitted: Any, inputs: Value) -> Value:
    from roughdx.models.splines.export import sums

    if hasattr(fitted, "formula_"):
        others = sums(fitted.formula_, inputs)
        return (others.columns([0]) * 0).beside(others).softmax()
    return (inputs @ fitted.coef_.T + fitted.intercept_).from_log_odds(len(fitted.coef_))


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    name = "spline_equation" if hasattr(fitted.classifier_, "formula_") else "equation"
    return resolve_name("roughdx.models.equation:" + name)(fitted, cases, was_chosen)


KIND = Kind(
    "logistic",
    (Logistic,),
    build,
    export,
    seconds=spline_seconds,
    limits=spline_limits,
    check=check,
    formula=formula,
    complexity=2,
    about="One equation, with a weight for each attribute.",
)
