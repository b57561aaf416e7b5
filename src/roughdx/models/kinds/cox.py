"""Cox regression for an outcome with follow-up, which is cause-specific where events compete."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import PositiveFloat

from roughdx.errors import RoughdxError
from roughdx.models.kind import Candidate, Kind
from roughdx.models.shape import Limit, Shape
from roughdx.models.splines.settings import (
    MOST_SLOPES,
    Splines,
    require_knots_within,
    spline_seconds,
    stated_curves,
)
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value


class Cox(Section):
    c: PositiveFloat = 1.0
    splines: Splines = "none"


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.models.splines.cox import SplineCox

    settings = candidate[Cox]
    stated = stated_curves(settings.splines, cases) if candidate.has_splines else {}
    return SplineCox(stated, cases.categorical, settings.c)


def check(candidate: Candidate, cases: Cases, home: str) -> None:
    if cases.follow_up is None:
        raise RoughdxError(
            f"{home}: the kind cox needs follow-up times. Give the study's `data` a `time` and a "
            "`horizon`, or use the kind logistic."
        )
    require_knots_within(candidate[Cox].splines, cases, f"{home}: splines")


def export(fitted: Any, inputs: Value) -> Value:
    """Add the steps of `risk_by_horizon` to the graph, with a column for each step of time."""
    from roughdx.methods.survival.cause_specific import LARGEST_SUM
    from roughdx.models.splines.export import sums

    ratios = sums(fitted.formula_, inputs).at_least(-LARGEST_SUM).at_most(LARGEST_SUM).apply("Exp")
    steps = np.diff(fitted.formula_.baseline, axis=0, prepend=0).T
    total = (ratios @ steps).at_least(1e-300)
    event_free = (ratios @ (steps - steps.cumsum(axis=1))).apply("Exp")
    share = ratios.columns([0]) * steps[0] / total
    risk = (event_free * (1 - (total * -1).apply("Exp")) * share).sum().at_most(1)
    return risk.probabilities(1)


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    return resolve_name("roughdx.models.equation:cox_equation")(fitted, cases, was_chosen)


def limits(candidate: Candidate, shape: Shape) -> list[Limit]:
    instead = "Give it fewer `columns`, or use the kind logistic."
    return [Limit("a Cox model", "inputs", shape.inputs, MOST_SLOPES, instead)]


KIND = Kind(
    "cox",
    (Cox,),
    build,
    export,
    form="table",
    seconds=lambda candidate, shape: 2 * spline_seconds(candidate, shape),
    limits=limits,
    check=check,
    formula=formula,
    complexity=2,
    about="One equation for how soon the event comes, with a hazard ratio for each attribute.",
)
