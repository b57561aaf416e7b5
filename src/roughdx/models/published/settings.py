"""The settings of the kind equation. They are numbers and names, and never code."""

from itertools import pairwise
from typing import Annotated, Any

from pydantic import Field, model_validator

from roughdx.data.tables.spec import Text
from roughdx.settings import Section, refuse

Hazards = Annotated[list[Annotated[float, Field(ge=0)]], Field(min_length=2, max_length=2)]


class ColumnTerms(Section):
    """One column's coefficients, by the kind of term, and how its value is prepared."""

    value: float | None = None
    log: float | None = None
    shift: float | None = None
    knots: list[float] = Field(default_factory=list)
    cubic: dict[float, float] = Field(default_factory=dict)
    at_least: dict[float, float] = Field(default_factory=dict)
    below: dict[float, float] = Field(default_factory=dict)
    levels: dict[Text, float] = Field(default_factory=dict)
    missing: float | None = None
    floor: float | None = None
    ceiling: float | None = None
    fill: float | str | bool | None = None

    @property
    def log_shift(self) -> float | None:
        """What is added before the logarithm, or None if the column has no logarithm."""
        return 0.0 if self.shift is None and self.log is not None else self.shift

    @property
    def limits(self) -> list[float | None]:
        return [self.floor, self.ceiling]

    @model_validator(mode="after")
    def _consistent(self) -> "ColumnTerms":
        single = (self.value, self.log, self.missing)
        if single == (None,) * 3 and not (self.cubic or self.at_least or self.below or self.levels):
            raise refuse("value", "this column has no coefficient.")
        if self.cubic or self.knots:
            if len(self.knots) < 3 or any(low >= high for low, high in pairwise(self.knots)):
                raise refuse("knots", "a spline needs three or more, from lowest to highest.")
            if not self.cubic or not set(self.cubic) <= set(self.knots[:-2]):
                raise refuse("cubic", "should give coefficients by knot, but not the last two.")
        if self.floor is not None and self.ceiling is not None and self.floor >= self.ceiling:
            raise refuse("floor", "must be below the ceiling.")
        if (shift := self.log_shift) is not None:
            if self.log is None and not self.cubic:
                raise refuse("shift", "belongs to a logarithm, and this column has none.")
            if self.floor is None or min([self.floor, *self.knots]) + shift <= 0:
                raise refuse(
                    "floor",
                    f"a logarithm needs a floor, which lower values count as. It and any knots "
                    f"must be above {0 - shift:g}.",
                )
        return self


class Sum(Section):
    """What a column's entry may be depends on the column's type, so the table decides that."""

    intercept: float | None = None
    coefficients: dict[Text, float | dict[Text, Any]] = Field(min_length=1)


class Equation(Sum):
    baseline_risk: float | None = Field(None, gt=0, lt=1)
    baseline_hazards: dict[Text, Hazards] | None = Field(None, min_length=1)
    competing: dict[str, Any] | None = None

    @property
    def sums(self) -> list[Sum]:
        """The sum of the outcome, and then that of any competing events."""
        return [self] if self.competing is None else [self, Sum.model_validate(self.competing)]

    @property
    def steps(self) -> list[tuple[float, list[float]]]:
        """Each time of `baseline_hazards` with its hazards, from first to last."""
        try:
            return sorted((float(time), at) for time, at in (self.baseline_hazards or {}).items())
        except ValueError:
            raise refuse("baseline_hazards", "should be `time: [event, competing]`.") from None

    @model_validator(mode="after")
    def _one_form(self) -> "Equation":
        if (self.competing is None) != (self.baseline_hazards is None):
            raise refuse("competing", "give this and baseline_hazards together.")
        if self.baseline_risk and self.baseline_hazards:
            raise refuse("baseline_risk", "give this or baseline_hazards, and not both.")
        if self.intercept is None and not (self.baseline_risk or self.baseline_hazards):
            raise refuse("intercept", "give this or, for a Cox model, a baseline_risk.")
        for (_, earlier), (_, later) in pairwise(self.steps):
            if later[0] < earlier[0] or later[1] < earlier[1]:
                raise refuse("baseline_hazards", "are cumulative, so they cannot fall with time.")
        return self
