"""Table 1: the cases by outcome and beside the external ones, with small counts hidden."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from roughdx.analyses.cohort.counts import CountGate
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.data.tables.cases import Cases
from roughdx.methods.numerics.round_numbers import blurred, inner_range
from roughdx.privacy import FEWEST_PATIENTS, HIDDEN, is_few, rare_values
from roughdx.provenance.facts import Column, Table

MOST_ATTRIBUTES = 1_000
RARE = "rarer levels"
CENSORED_EARLY = "Censored before the horizon"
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
    """Return Table 1's headings, its cells, and its standardised mean differences.

    Its columns are numbered groups: 0 is all the study's cases, then come the classes and any
    cases censored before the horizon, and last any external set.
    """
    # Each group's name, the cases that it is drawn from, and a mask of its rows.
    parts = [("All", cases, cases.y >= 0)]
    observed = cases.observed
    outcomes = [*cases.classes, CENSORED_EARLY][: observed.max() + 1]
    parts += [(name, cases, observed == label) for label, name in enumerate(outcomes)]
    parts += [("External", external, external.y >= 0)] if external else []
    headings, cells = Table("cohort_groups", GROUPS), Table("cohort", CELLS)
    differences = Table("cohort_differences", DIFFERENCES)
    inputs = ["cases", "external"] if external else ["cases"]
    origins = [["cases" if source is cases else "external"] for _, source, _ in parts]
    for group, (name, _, in_group) in enumerate(parts):
        headings.add(
            f"{study}.data.cohort.{group}", {"name": name, "cases": in_group.sum()}, origins[group]
        )
    classes = range(1, len(cases.classes) + 1)
    # The pairs of groups that each column of differences takes its largest from.
    pairs = {
        "outcome": list(combinations(classes, 2)),
        "external": [(0, len(parts) - 1)] if external else [],
    }
    gates = [CountGate(cases.X[:, :MOST_ATTRIBUTES], observed, cases.groups)]
    if external:
        external_values = external.X[:, :MOST_ATTRIBUTES]
        gates.append(CountGate(external_values, np.zeros_like(external.y), external.groups))
    for column, name in enumerate(cases.features[:MOST_ATTRIBUTES]):
        groups = [
            (source.X[in_group, column], source.groups[in_group]) for _, source, in_group in parts
        ]
        prefix = f"{study}.data.cohort.attribute.{column + 1}"
        levels = _levels(cases, column, names)
        described = Numbers(groups) if levels is None else Categories(groups, levels, column, gates)
        for line, group, figures in described.cells():
            about = {"attribute": name, "line": line, "group": group}
            cells.add(f"{prefix}.{line}.{group}", about | figures, origins[group])
        smds = {
            key: np.max([described.difference(*pair) for pair in group_pairs])
            for key, group_pairs in pairs.items()
            if group_pairs
        }
        differences.add(prefix, {"attribute": name} | smds, inputs)
    return [headings, cells, differences]


def _levels(cases: Cases, column: int, names: LevelNames) -> dict[float, dict[str, Any]] | None:
    """The values that get a line each. A column of two numbers is counted like a category."""
    name, values = cases.features[column], cases.X[:, column]
    if cases.levels[column]:
        return {code - 1: names.cells(name, code - 1) for code in names.common[name]}
    distinct = np.unique(values[~np.isnan(values)]).tolist()
    if set(distinct) <= {0, 1}:
        return {0: {"level": "0"}, 1: {"level": "1"}}
    if len(distinct) > 2:
        return None
    common = (value for value in distinct if not is_few(cases.groups[values == value]))
    return {value: {"level": f"{value:g}"} for value in common}


def _missing_cells(groups: list[Group]) -> Iterator[tuple[str, int, dict[str, Any]]]:
    """Yield each group's count of missing cells, which describes nobody and is never hidden."""
    for group, (values, _) in enumerate(groups):
        yield "missing", group, {"count": np.isnan(values).sum()}


def _readable(quantile: float) -> float:
    """Round to two decimals or four digits, whichever keeps more.

    A value that several patients share is not blurred, and may be an age worked out from days.

    >>> _readable(51.0006845), _readable(1.015), _readable(0.00123456), _readable(254321.0)
    (51.0, 1.015, 0.001235, 254321.0)
    """
    return round(float(quantile), 2) if abs(quantile) >= 10 else float(f"{quantile:.4g}")


class Numbers:
    """Describes a numeric attribute in each group, by its rounded median and quartiles."""

    def __init__(self, groups: list[Group]):
        self.groups = groups
        self.known = [
            (values[~np.isnan(values)], patients[~np.isnan(values)]) for values, patients in groups
        ]

    def cells(self) -> Iterator[tuple[str, int, dict[str, Any]]]:
        """Yield each cell's line, group and figures. A quantile near the extremes is left out."""
        for group, (known, patients) in enumerate(self.known):
            if not len(known):
                yield "value", group, {}
                continue
            low, high = inner_range(known, patients)
            lower, median, upper = np.quantile(known, [0.25, 0.5, 0.75])
            cells = {"median": median} if low <= median <= high else {}
            cells |= {"lower": lower, "upper": upper} if low <= lower <= upper <= high else {}
            rounded: dict[str, Any] = {
                key: _readable(blurred(value, known, patients, 0.01, 0.1))
                for key, value in cells.items()
            }
            yield "value", group, rounded or {"hidden": HIDDEN}
        yield from _missing_cells(self.groups)

    def difference(self, first: int, second: int) -> float:
        """Return the absolute standardised mean difference between two groups."""
        pair = self.known[first], self.known[second]
        if any(not len(values) or len(rare_values(values, patients)) for values, patients in pair):
            return np.nan
        (left, _), (right, _) = pair
        spread = np.sqrt((left.var(ddof=1) + right.var(ddof=1)) / 2)
        # Rounded, because its last digits would tell much about a wild value.
        return round(abs(left.mean() - right.mean()) / spread, 3) if spread else np.nan


class Categories:
    """Counts a categorical attribute in each group.

    There is a line for each of `levels`, and one for all rarer levels together. The groups are all
    the study's cases, each of their classes, and any external set. `gates` has the study's
    `CountGate` and then that of the external set.
    """

    def __init__(
        self,
        groups: list[Group],
        levels: dict[float, dict[str, Any]],
        column: int,
        gates: list[CountGate],
    ):
        self.groups = groups
        lines = [_lines(values, list(levels)) for values, _ in groups]
        has_rare = any((line == len(levels)).any() for line in lines)
        self.about = list(levels.values())
        if has_rare:
            self.about.append({"level": RARE})
        size = len(self.about)
        self.counts = np.array([np.bincount(line[line >= 0], minlength=size) for line in lines]).T
        study = gates[0].suppression(column, lines[0], size)
        self.marks = [study.marks]
        self.marks += [[HIDDEN if hide else None for hide in part] for part in study.by_class.T]
        self.marks += [gate.suppression(column, lines[-1], size).marks for gate in gates[1:]]

    def cells(self) -> Iterator[tuple[str, int, dict[str, Any]]]:
        """Yield the line, the group and the figures of each cell, or the mark that hides them."""
        known = self.counts.sum(axis=0)
        for line, about in enumerate(self.about):
            for group, count in enumerate(self.counts[line]):
                cells = {"count": count, "share": count / known[group] if known[group] else None}
                mark = self.marks[group][line]
                yield f"level{line + 1}", group, about | ({"hidden": mark} if mark else cells)
        yield from _missing_cells(self.groups)

    def difference(self, first: int, second: int) -> float:
        """Return Yang and Dalton's standardised difference between two groups."""
        counts = self.counts[:, [first, second]]
        if any(self.marks[first] + self.marks[second]) or not counts.sum(axis=0).all():
            return np.nan
        # The shares add up to one, so the first level is dropped to make the covariance regular.
        shares = (counts / counts.sum(axis=0))[counts.any(axis=1)][1:].T
        covariance = sum(np.diag(share) - np.outer(share, share) for share in shares) / 2
        if np.linalg.eigvalsh(covariance).min(initial=1) < 1e-12:
            return np.nan
        gap = shares[0] - shares[1]
        return round(float(np.sqrt(gap @ np.linalg.solve(covariance, gap))), 3)


def _lines(values: np.ndarray, levels: list[float]) -> np.ndarray:
    """Each case's place in `levels`. Any other value comes after them, and a missing one is -1."""
    lines = np.where(np.isnan(values), -1, len(levels))
    for line, level in enumerate(levels):
        lines[values == level] = line
    return lines
