"""A published risk equation, which is applied as it is stated and fits nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import ValidationError

from roughdx.models.kind import Candidate, Kind
from roughdx.models.kinds import cox, logistic
from roughdx.models.published.settings import Equation
from roughdx.settings import refuse

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.formula import Formula
    from roughdx.models.graph import Value


def _with_text_keys(setting: Any) -> Any:
    """Records are JSON, whose keys are text, but YAML reads a cut or a knot as a number."""
    if not isinstance(setting, dict):
        return setting
    return {str(key): _with_text_keys(value) for key, value in setting.items()}


def complete(stated: dict[str, Any]) -> dict[str, Any]:
    for key, value in stated.items():
        if key == "columns" or (key == "inputs" and value != "all"):
            raise refuse(key, "an equation reads just the columns that have coefficients.")
        if isinstance(value, list):
            raise refuse(key, "takes no list, since an equation is not tuned.")
    stated = _with_text_keys(stated)
    equation = Equation(**{key: stated[key] for key in Equation.model_fields if key in stated})
    try:
        sums = equation.sums
    except ValidationError:
        raise refuse("competing", "should have `coefficients`, and any `intercept`.") from None
    return stated | {"columns": sorted({name for part in sums for name in part.coefficients})}


def build(candidate: Candidate, cases: Cases) -> Any:
    from roughdx.models.published.classifier import PublishedEquation
    from roughdx.models.published.terms import stated_formula

    return PublishedEquation(stated_formula(candidate[Equation], cases))


def check(candidate: Candidate, cases: Cases, home: str) -> None:
    from roughdx.models.published.terms import stated_formula

    stated_formula(candidate[Equation], cases, home)


def export(fitted: Any, inputs: Value) -> Value:
    return (cox if fitted.formula_.baseline else logistic).export(fitted, inputs)


def formula(fitted: Any, cases: Cases, was_chosen: bool) -> Formula:
    return fitted.classifier_.table_formula_


KIND = Kind(
    "equation",
    (Equation,),
    build,
    export,
    form="table",
    complete=complete,
    check=check,
    formula=formula,
    is_published=True,
    keeps_rare=True,
    complexity=1,
    about="An equation that was published elsewhere, used as it stands.",
)
