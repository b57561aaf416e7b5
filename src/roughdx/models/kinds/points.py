"""A bedside score: a few conditions, a few whole points each, and a risk for each total."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import Field

from roughdx.methods.limits import MOST_CONDITIONS
from roughdx.models.formula import Formula, Term
from roughdx.models.kind import Candidate, Kind, estimator
from roughdx.models.shape import Limit, Shape
from roughdx.settings import Section

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.graph import Value


class Points(Section):
    conditions: int = Field(5, ge=1, le=MOST_CONDITIONS)
    points: int = Field(5, ge=1, le=20)


def export(fitted: Any, inputs: Value) -> Value:
    total = inputs.columns([0]) * 0
    for column, cut, from_cut, points in zip(
        fitted.columns_, fitted.cuts_, fitted.from_cut_, fitted.points_, strict=True
    ):
        reached = (inputs.columns([column]) >= cut).as_double()
        total = total + (reached if from_cut else 1 - reached) * points
    risk = total.equals(np.arange(len(fitted.risks_))).as_double() @ fitted.risks_[:, None]
    return risk.probabilities(1)


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    card, preparer, terms = fitted.classifier_, fitted.preparer_, []
    for at, cut, from_cut, points in zip(
        card.columns_, card.cuts_.tolist(), card.from_cut_, card.points_.tolist(), strict=True
    ):
        column, level = int(preparer.columns_[at]), float(preparer.levels_[at])
        others = set(preparer.levels_[preparer.columns_ == column].tolist()) - {level}
        if np.isnan(level):
            terms.append(Term(column, "≥" if from_cut else "<", cut, [points]))
        elif from_cut or len(others) == 1:
            terms.append(Term(column, "is", level if from_cut else others.pop(), [points]))
        else:
            terms.append(Term(column, "is not", level, [points]))
    return Formula(terms, preparer.typical_.tolist(), risks=card.risks_.tolist())


def limits(candidate: Candidate, shape: Shape) -> list[Limit]:
    return [Limit("A point score", "classes", shape.classes, 2, "Use the kind logistic.")]


KIND = Kind(
    "points",
    (Points,),
    estimator("roughdx.methods.points.classifier:PointsClassifier"),
    export,
    form="raw",
    seconds=lambda candidate, shape: 0.02 + 2e-6 * min(shape.rows, 20_000) * min(shape.inputs, 60),
    limits=limits,
    formula=formula,
    complexity=3,  # After the logistic model, which loses nothing to cuts and rounding.
    about="A bedside card of a few conditions, each worth a few points.",
)
