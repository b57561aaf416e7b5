"""The size of a table, and the limits that a method puts on it."""

from dataclasses import dataclass
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Shape:
    """The size of a table. `inputs` counts a categorical attribute once for each level."""

    rows: int
    attributes: int
    inputs: int
    classes: int

    @classmethod
    def of(cls, cases: Any) -> "Shape":
        return cls(len(cases.y), len(cases.features), cases.inputs, len(cases.classes))

    def weights(self, hidden: int) -> int:
        outputs = 1 if self.classes == 2 else self.classes
        return hidden * (self.inputs + 1) + outputs * (hidden + 1)


class Limit(NamedTuple):
    method: str
    counted: str
    found: int
    most: int
    instead: str

    def __str__(self) -> str:
        return (
            f"{self.method} takes at most {self.most:,} {self.counted}, and here there are "
            f"{self.found:,}. {self.instead}"
        )
