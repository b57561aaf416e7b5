"""The setting `splines`, and its checks against a table."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import isfinite
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field
from pydantic_core import PydanticCustomError

from roughdx.data.tables.spec import Text
from roughdx.errors import RoughdxError
from roughdx.models.shape import Limit, Shape

if TYPE_CHECKING:
    from roughdx.data.tables.cases import Cases
    from roughdx.models.kind import Candidate

# The fit inverts a matrix with a line for each coefficient.
MOST_SLOPES = 1_000
# Past this many slopes, `auto` has no bends, which would triple the coefficients.
MOST_BENT = 250
# From this `c` on, the penalty is too weak to matter.
UNPENALISED = 1_000
_EXAMPLE = "as in {age: [40, 55, 70], bilirubin: log}"


def _well_formed(splines: Any) -> Any:
    """Say what is wrong in one line, where pydantic would give one for each form of the setting."""
    if splines is None or splines == {}:
        return "none"
    if splines in ("none", "auto"):
        return splines
    if not isinstance(splines, dict):
        raise _wrong(f"should be none, auto, or each column's knots or log, {_EXAMPLE}")
    for column, curve in splines.items():
        if curve != "log" and not _are_knots(curve):
            raise _wrong(
                f"{column!r} should have log, or three or more knots from low to high, {_EXAMPLE}"
            )
    return splines


def _are_knots(knots: Any) -> bool:
    return (
        isinstance(knots, list)
        and len(knots) >= 3
        and all(isinstance(knot, int | float) and not isinstance(knot, bool) for knot in knots)
        and all(map(isfinite, knots))
        and all(low < high for low, high in pairwise(knots))
    )


def _wrong(reason: str) -> PydanticCustomError:
    return PydanticCustomError("splines", "{reason}", {"reason": reason})


Curve = Annotated[list[float], Field(min_length=3)] | Literal["log"]
Splines = Annotated[Literal["none", "auto"] | dict[Text, Curve], BeforeValidator(_well_formed)]


def stated_curves(
    splines: Splines, cases: Cases, setting: str = "splines"
) -> dict[int, Curve] | None:
    """The curves by the place of their column, once they are seen to suit it. `auto` gives None."""
    if not isinstance(splines, dict):
        return None
    curves = dict(zip(cases.columns(splines, setting), splines.values(), strict=True))
    for column, curve in curves.items():
        name, values = cases.features[column], cases.X[:, column]
        if cases.levels[column] is not None:
            raise RoughdxError(f"{setting}: {name!r} is a category, and only a number has a curve.")
        if isinstance(curve, str):
            for row in cases.rows[values <= 0][:1]:
                raise RoughdxError(
                    f"{setting}: {name!r} is 0 or less in row {row}, so it has no logarithm. Give "
                    "it knots in place of log, or leave it out of `splines` for a straight line."
                )
        elif not ((values < curve[1]).any() and (values > curve[-2]).any()):
            raise RoughdxError(
                f"{setting}: {name!r} needs values below its second knot and above its last but "
                "one. Are the knots in the column's unit?"
            )
    return curves


def require_knots_within(splines: Splines, cases: Cases, setting: str) -> None:
    """Check the curves against the whole table. A fold of it need not reach the outer knots."""
    for column, curve in (stated_curves(splines, cases, setting) or {}).items():
        values = cases.X[:, column]
        for knot in () if isinstance(curve, str) else curve:
            if not ((values <= knot).any() and (values >= knot).any()):
                raise RoughdxError(
                    f"{setting}: the knot {knot:g} lies beyond all the values of "
                    f"{cases.features[column]!r}. Move it within them."
                )


def require_curves_read(candidate: Candidate, cases: Cases, read: Sequence[int], home: str) -> None:
    """Refuse a curve of a column that is not among `read`, the model's `columns` if it has any."""
    for section in candidate.sections if len(read) else ():
        curves = stated_curves(getattr(section, "splines", "none"), cases, f"{home}: splines")
        for column in sorted(set(curves or ()) - set(read)):
            raise RoughdxError(
                f"{home}: splines: {cases.features[column]!r} is not among the model's `columns`. "
                "Add it there, or remove its curve."
            )


def slopes(shape: Shape) -> int:
    return shape.inputs * (shape.classes - 1)


def spline_limits(candidate: Candidate, shape: Shape) -> list[Limit]:
    counted = "slopes, one for each input and each class but the first"
    instead = "Use `splines: none`, or fewer `columns`."
    limit = Limit("a model with splines", counted, slopes(shape), MOST_SLOPES, instead)
    return [limit] if candidate.has_splines else []


def spline_seconds(candidate: Candidate, shape: Shape) -> float:
    width = min(3 * slopes(shape), MOST_SLOPES)
    return candidate.has_splines * (0.01 + 5e-10 * width**2 * (shape.rows + 2 * width))
