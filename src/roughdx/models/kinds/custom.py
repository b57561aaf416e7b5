"""A team's own model: any classifier class that follows scikit-learn's conventions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from roughdx.errors import RoughdxError
from roughdx.models.candidates import MAX_CANDIDATES, combinations, count, too_many, varied
from roughdx.models.custom_code import fingerprint, refuse_unkeyed_reads
from roughdx.models.custom_estimator import classifier
from roughdx.models.kind import Candidate, Kind
from roughdx.models.shape import Shape
from roughdx.settings import Section, refuse

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases


class Custom(Section):
    """`version` identifies the estimator's code. It is filled in, so that it enters the keys."""

    estimator: str = Field(pattern=r"^[A-Za-z_]\w*(\.[A-Za-z_]\w*)+$")
    settings: dict[str, Any] = Field({})
    version: str = ""


def complete(stated: dict[str, Any]) -> dict[str, Any]:
    name, settings = stated.get("estimator"), stated.get("settings", {})
    if not isinstance(name, str) or "." not in name:
        raise refuse("estimator", "should name one class, such as catboost.CatBoostClassifier.")
    if (version := fingerprint(name, settings)) is None:
        reason = "is neither installed nor a module in the folder of params.yaml."
        raise refuse("estimator", f"{name.partition('.')[0]} {reason}")
    if isinstance(settings, dict) and varied(settings):
        if count(settings) > MAX_CANDIDATES:
            raise refuse("settings", too_many(count(settings)))
        settings = list(combinations(settings))
    return stated | {"settings": settings, "version": version}


# The candidates whose code this process has imported, and found to be the keyed code.
_CHECKED: list[Custom] = []


def build(candidate: Candidate, cases: Cases) -> Any:
    custom = candidate[Custom]
    if custom in _CHECKED:
        return classifier(custom.estimator, custom.settings)
    refuse_unkeyed_reads(custom.estimator, custom.settings)
    instance = classifier(custom.estimator, custom.settings)
    imported = fingerprint(custom.estimator, custom.settings) or "nothing"
    # The version also covers the files that the other candidates name.
    if not set(imported.split(", ")) <= set(custom.version.split(", ")):
        raise RoughdxError(f"{custom.estimator} changed during the run. Run again.")
    _CHECKED.append(custom)
    return instance


def seconds(candidate: Candidate, shape: Shape) -> float:
    """Guess the time of one fit of an unknown estimator, as that of a thousand boosted trees."""
    return 1 + 3e-6 * shape.rows * shape.inputs


KIND = Kind(
    "custom",
    (Custom,),
    build,
    seconds=seconds,
    complete=complete,
    complexity=7,
    about="A classifier that the study's authors supplied.",
)
