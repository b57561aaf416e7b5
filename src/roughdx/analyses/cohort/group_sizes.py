"""What may be published of each subgroup or site, so that no small count follows from it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from roughdx.analyses.cohort.counts import CountGate
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import MISSING, MOST_CODES, Subgroups
from roughdx.privacy import HIDDEN

# In full, a figure is a fraction whose denominator counts the group's cases of each class.
DECIMALS = {"auc": 2, "slope": 2, "intercept": 2, "brier": 3}
_OF_ONE_CLASS = ("sensitivity", "specificity")


@dataclass(frozen=True)
class GroupSize:
    """The size of a subgroup or site, as it may be published.

    `cases` is a count, or the mark that stands for a hidden count. `is_rounded` is true if the
    group's counts by class are hidden, so that its metrics must be rounded.
    """

    column: str
    group: str
    cases: int | str
    is_rounded: bool

    def cells(self, figures: dict[str, float] | None = None) -> dict[str, Any]:
        """Return the group's table cells, with its `figures` rounded or hidden where needed."""
        cells: dict[str, Any] = {"column": self.column, "group": self.group, "cases": self.cases}
        if not (figures and self.is_rounded):
            return cells | (figures or {})
        for name, value in figures.items():
            if decimals := DECIMALS.get(name.partition("_")[0]):
                cells[name] = round(value, decimals)
        return cells | dict.fromkeys(_OF_ONE_CLASS, HIDDEN) | {"rounded": "yes"}


def group_sizes(groups: Subgroups, cases: Cases) -> list[GroupSize]:
    """Return the publishable size of each group. The count of missing cells is never hidden."""
    size = len(groups.names) - (groups.names[-1] == MISSING)
    column = cases.features.index(groups.column) if groups.column in cases.features else None
    levels = np.where(groups.codes < size, groups.codes, -1)
    suppressed = CountGate(cases.X, cases.observed, cases.groups).suppression(column, levels, size)
    rounded = suppressed.by_class.any(axis=1)
    if column is not None and not cases.levels[column] and rounded.any():
        # Table 1 has this column's SMD, which with the other groups' counts could give the rest.
        values = cases.X[:, column]
        rounded |= len(np.unique(values[~np.isnan(values)])) <= MOST_CODES
    marks, rounded = [*suppressed.marks, None], np.append(rounded, False)
    return [
        GroupSize(groups.column, name, marks[code] or (groups.codes == code).sum(), rounded[code])
        for code, name in enumerate(groups.names)
    ]
