"""A fitted model in the table's own units, so that it can be worked out by hand."""

from dataclasses import dataclass, field
from typing import Literal

FORMULA = "formula.json"


@dataclass(frozen=True)
class Term:
    """A column's value, or whether a `test` of it `against` a cut or a level's code holds.

    `weights` are its points, or its coefficient for each class but the first. `error` is the
    standard error, where there is a valid one.
    """

    column: int
    test: Literal["value", "is", "is not", "≥", "<"]
    against: float | None
    weights: list[float]
    error: float | None = None

    def holds(self, value: float) -> bool:
        assert self.against is not None
        reached = value == self.against if self.test.startswith("is") else value >= self.against
        return reached == (self.test in ("is", "≥"))


@dataclass(frozen=True)
class Formula:
    """The terms add up to log odds from `intercepts`, or to a total that has one of `risks`.

    `fill` is each column's value where a cell is missing. `caveat` says why there are no errors.
    """

    terms: list[Term]
    fill: list[float]
    intercepts: list[float] = field(default_factory=list)
    risks: list[float] = field(default_factory=list)
    caveat: str | None = None
