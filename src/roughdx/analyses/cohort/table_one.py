"""Table 1: the cases by outcome, and beside the external ones, with nothing of any one patient."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.data.tables.cases import Cases
from roughdx.methods.numerics.round_numbers import blurred, inner_range
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.facts import Column, Table

MOST_ATTRIBUTES = 1_000
RARE, FEW, WITHHELD = "rarer levels", f"<{FEWEST_PATIENTS}", "hidden"
_ABOUT = {
    "attribute": Column("Attribute", "name"),
    "level": Column("Level", "name"),
    "code": Column("Its number", "count"),
    "line": Column("Line", "name"),
}
_ROUNDED = f"Of {{attribute}}. It is rounded, and needs {FEWEST_PATIENTS} patients on each side."
CELLS = _ABOUT | {
    "group": Column("Group", "count"),
    "median": Column("Median", "digits", _ROUNDED),
    "lower": Column("Lower quartile", "digits", _ROUNDED),
    "upper": Column("Upper quartile", "digits", _ROUNDED),
    "count": Column("Cases", "count", "The group's cases on this line."),
    "share": Column("Share", "percent", "{count} of the group's cases whose {attribute} is known."),
    "hidden": Column(
        "Hidden",
        "text",
        f"It is of fewer than {FEWEST_PATIENTS} patients, or would give such a count away.",
    ),
}
_SMD = (
    "The absolute standardised mean difference in {attribute}, Yang and Dalton's for a category, "
)
DIFFERENCES = {
    "attribute": _ABOUT["attribute"],
    "outcome": Column("SMD", "ratio", _SMD + "between the two classes that differ most."),
    "external": Column("SMD, external", "ratio", _SMD + "between development and external cases."),
}
GROUPS = {"name": Column("Group", "name"), "cases": Column("Cases", "count", "Cases in {name}.")}
# A group's values of one attribute, and its patients.
Group = tuple[np.ndarray, np.ndarray]


def table_one(study: str, cases: Cases, external: Cases | None, names: LevelNames) -> list[Table]:
    parts = [("All", cases, cases.y >= 0)]
    parts += [(name, cases, cases.y == label) for label, name in enumerate(cases.classes)]
    parts += [("External", external, external.y >= 0)] if external else []
    heads, cells = Table("cohort_groups", GROUPS), Table("cohort", CELLS)
    differences, inputs = (
        Table("cohort_differences", DIFFERENCES),
        ["cases", *["external"] * bool(external)],
    )
    origins = [["cases" if own is cases else "external"] for _, own, _ in parts]
    for at, (name, _, inside) in enumerate(parts):
        heads.add(f"{study}.data.cohort.{at}", {"name": name, "cases": inside.sum()}, origins[at])
    classes = range(1, len(cases.classes) + 1)
    pairs = {
        "outcome": list(combinations(classes, 2)),
        "external": [(0, classes.stop)] * bool(external),
    }
    for column, name in enumerate(cases.features[:MOST_ATTRIBUTES]):
        groups = [(own.X[inside, column], own.groups[inside]) for _, own, inside in parts]
        home, levels = f"{study}.data.cohort.attribute.{column + 1}", _levels(cases, column, names)
        described = (
            Categories(groups, levels, classes.stop) if levels is not None else Numbers(groups)
        )
        for line, at, own in described.cells():
            about = {"attribute": name, "line": line, "group": at}
            cells.add(f"{home}.{line}.{at}", about | own, origins[at])
        apart = {
            key: np.max([described.difference(*pair) for pair in own])
            for key, own in pairs.items()
            if own
        }
        differences.add(home, {"attribute": name} | apart, inputs)
    return [heads, cells, differences]


def _levels(cases: Cases, column: int, names: LevelNames) -> dict[float, dict[str, Any]] | None:
    """The values that get a line each. A column of zeros and ones is counted like a category."""
    name, values = cases.features[column], cases.X[:, column]
    if cases.levels[column]:
        return {code - 1: names.cells(name, code - 1) for code in names.common[name]}
    if np.isin(values[~np.isnan(values)], (0, 1)).all():
        return {0: {"level": "0"}, 1: {"level": "1"}}
    return None


def _is_few(patients: np.ndarray) -> bool:
    return 0 < len(np.unique(patients)) < FEWEST_PATIENTS


class Numbers:
    def __init__(self, groups: list[Group]):
        self.groups = groups
        self.known = [values[~np.isnan(values)] for values, _ in groups]

    def cells(self) -> Iterator[tuple[str, int, dict[str, Any]]]:
        for at, ((values, patients), known) in enumerate(zip(self.groups, self.known, strict=True)):
            patients = patients[~np.isnan(values)]
            low, high = inner_range(known, patients)
            lower, median, upper = np.quantile(known, [0.25, 0.5, 0.75]) if len(known) else [0] * 3
            cells = {"median": median} if low <= median <= high else {}
            cells |= {"lower": lower, "upper": upper} if low <= lower <= upper <= high else {}
            rounded: dict[str, Any] = {
                key: blurred(one, known, patients, 0.01, 0.1) for key, one in cells.items()
            }
            yield "value", at, rounded or {"hidden": WITHHELD}
        for at, (values, patients) in enumerate(self.groups):
            gaps = np.isnan(values)
            yield (
                "missing",
                at,
                {"hidden": FEW} if _is_few(patients[gaps]) else {"count": gaps.sum()},
            )

    def difference(self, first: int, second: int) -> float:
        one, other = self.known[first], self.known[second]
        if min(len(one), len(other)) < FEWEST_PATIENTS:
            return np.nan
        spread = np.sqrt((one.var(ddof=1) + other.var(ddof=1)) / 2)
        # Rounded, because its last digits would tell much about a wild value.
        return round(abs(one.mean() - other.mean()) / spread, 3) if spread else np.nan


class Categories:
    """Counts by line and group. The lines are `levels`, all rarer ones together, and the missing.

    The groups before `outside` are all cases and then each class, so the first is the others' sum.
    """

    def __init__(
        self,
        groups: list[Group],
        levels: dict[float, dict[str, Any]],
        outside: int,
    ):
        self.about = [*levels.values(), {"level": RARE}, {}]
        lines = [
            [
                *(values == one for one in levels),
                ~np.isin(values, list(levels)) & ~np.isnan(values),
                np.isnan(values),
            ]
            for values, _ in groups
        ]
        self.counts = np.array([[line.sum() for line in own] for own in lines]).T
        self.few = np.array(
            [
                [_is_few(patients[line]) for line in own]
                for own, (_, patients) in zip(lines, groups, strict=True)
            ]
        ).T
        # An unnamed line tells nothing of a patient, unless it is plain which level it must be.
        # Beside a single named level, it is the only count that can cover for that one.
        self.telling = np.arange(len(self.counts)) < len(levels) + (len(levels) == 1)
        self.hidden = self._protected(outside)

    def _protected(self, outside: int) -> np.ndarray:
        """A hidden count that is alone in its sum could be worked out, so another is hidden too."""
        hidden = self.few & self.telling[:, None]
        sums: list[tuple[Any, Any]] = [
            (np.flatnonzero(self.telling), at) for at in range(hidden.shape[1])
        ]
        sums += [(line, np.arange(outside)) for line in np.flatnonzero(self.telling)]
        while lone := [cells for cells in sums if hidden[cells].sum() == 1 < hidden[cells].size]:
            counts, own = self.counts[lone[0]], hidden[lone[0]]
            own[np.lexsort((counts, counts == 0, own))[0]] = True
            hidden[lone[0]] = own
        return hidden

    def cells(self) -> Iterator[tuple[str, int, dict[str, Any]]]:
        known = self.counts[:-1].sum(axis=0)
        for line, about in enumerate(self.about):
            if about.get("level") == RARE and not self.counts[line].any():
                continue
            for at, count in enumerate(self.counts[line]):
                cells = {
                    "count": count,
                    "share": count / known[at] if about and known[at] else None,
                }
                if self.few[line, at] or self.hidden[line, at]:
                    cells = {"hidden": FEW if self.few[line, at] else WITHHELD}
                yield f"level{line + 1}" if about else "missing", at, about | cells

    def difference(self, first: int, second: int) -> float:
        counts = self.counts[:-1, [first, second]]
        if self.hidden[:, [first, second]].any() or not counts.sum(axis=0).all():
            return np.nan
        shares = (counts / counts.sum(axis=0))[counts.any(axis=1)][1:].T
        covariance = sum(np.diag(one) - np.outer(one, one) for one in shares) / 2
        if np.linalg.eigvalsh(covariance).min(initial=1) < 1e-12:
            return np.nan
        gap = shares[0] - shares[1]
        return round(float(np.sqrt(gap @ np.linalg.solve(covariance, gap))), 3)
