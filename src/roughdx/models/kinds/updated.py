"""A saved model or a published equation, changed as far as the study's patients call for."""

from __future__ import annotations

import json
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from roughdx.errors import RoughdxError
from roughdx.models.kind import Candidate, Kind
from roughdx.models.published.settings import Equation
from roughdx.models.updating.settings import Updated, complete

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.models.updating.classifier import UpdatedClassifier
    from roughdx.models.updating.parent import SavedParent

    settings = candidate[Updated]
    if len(cases.classes) != 2:
        raise RoughdxError("The kind updated is for an outcome of two classes, or with follow-up.")
    if settings.equation:
        return UpdatedClassifier(_published(settings, cases))
    parent = SavedParent.of(settings.parent, settings.sha256, cases)
    about = parent.model.about
    logged = tuple(
        cases.features[match.column]
        for match in parent.matches
        if about.schema.features[match.place] in about.logged
    )
    return UpdatedClassifier(parent.formula(len(cases.features)) or parent, logged)


def _published(settings: Updated, cases: Cases) -> Formula:
    from roughdx.models.published.terms import stated_formula

    stated = json.loads(settings.equation)
    given = {key: stated[key] for key in Equation.model_fields if key in stated}
    return stated_formula(Equation(**given), cases, settings.parent)


def check(candidate: Candidate, cases: Cases, home: str) -> None:
    try:
        build(candidate, cases)
    except RoughdxError as error:
        raise RoughdxError(f"{home}: {error}") from None


def export(fitted: Any, inputs: Value) -> Value:
    return resolve_name("roughdx.models.updating.export:probabilities")(fitted, inputs)


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula | None:
    return getattr(fitted.classifier_, "formula_", None)


KIND = Kind(
    "updated",
    (Updated,),
    build,
    export,
    form="table",
    complete=complete,
    check=check,
    formula=formula,
    keeps_rare=True,
    complexity=2,
    about="An earlier model, changed only as far as these patients call for.",
)
