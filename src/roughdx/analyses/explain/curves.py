"""What a curved term of an equation means: ratios between round values, with their intervals."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import ndtri

from roughdx.analyses.comparison.performance import MODEL, ends, with_ends
from roughdx.evaluation.comparison import ALPHA
from roughdx.methods.numerics.round_numbers import blurred, is_shared, round_grid
from roughdx.models.formula import Formula
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.facts import Column

MOST_DRAWN, TAIL = 20, 0.01
# A column with no more values than this is a scale of steps, with nothing between them.
MOST_STEPS = 5
_ABOUT = {
    "model": MODEL,
    "attribute": Column("Attribute", "name"),
    "truth": Column("Class", "name"),
}
_ROUNDED = "Of the known values, rounded unless patients share it."
_TYPICAL = Column("Median", "digits", _ROUNDED)
_INTERVAL = (
    "From the covariance of the attribute's coefficients, which with a penalty is that of the "
    "posterior. It holds for this value alone, and takes the knots and the penalty as given."
)


# A Cox model's ratios are of hazards, and their cells' names start with this.
HAZARD = "hazard_"


def _ratio(name: str, label: str, value: str, reference: str) -> dict[str, Column]:
    """The columns of a ratio of odds and of one of hazards. A {} in `label` says which."""
    columns: dict[str, Column] = {}
    for prefix, what in ("", "odds"), (HAZARD, "hazard"):
        definition = (
            f"The {what} at {{{value}}} over the {what} at {{{reference}}}, with the other "
            "attributes equal. Of the model fitted on all cases."
        )
        column = Column(label.format(what.title()), "score", definition)
        columns |= with_ends(prefix + name, column, _INTERVAL)
    return columns


TABLES = {
    "equation_curves": _ABOUT
    | {
        "value": Column(
            "Value",
            "digits",
            f"A round value. At least {FEWEST_PATIENTS} patients reach it from each side.",
        ),
        "typical": _TYPICAL,
        **_ratio("ratio", "{} ratio to median", "value", "typical"),
    },
    "equation_contrasts": _ABOUT
    | {
        "lower": Column("Lower quartile", "digits", _ROUNDED),
        "typical": _TYPICAL,
        "upper": Column("Upper quartile", "digits", _ROUNDED),
        **_ratio("across", "{} ratio, upper to lower", "upper", "lower"),
        **_ratio("below", "Lower to median", "lower", "typical"),
        **_ratio("above", "Upper to median", "upper", "typical"),
    },
}


def curved_columns(formula: Formula) -> set[int]:
    return {term.column for term in formula.terms if term.test in ("log", "cubic")}


class Curve:
    """One numeric column's part in an equation, for the class numbered `label`.

    `values` are the column's known values, and `patients` say whose each one is.
    """

    def __init__(
        self, formula: Formula, column: int, label: int, values: np.ndarray, patients: np.ndarray
    ):
        self.values, self.patients, self.typical = values, patients, formula.fill[column]
        self.prefix = HAZARD if formula.baseline else ""
        terms = [replace(term, column=0) for term in formula.terms if term.column == column]
        self.alone = Formula(terms, [self.typical], limits=formula.limits[column : column + 1])
        self.weights = np.array([term.weights[label - 1] for term in terms])
        by_class = formula.covariances[column] if formula.covariances else []
        self.covariance = np.array(by_class[label - 1]) if by_class else None

    def points(self) -> Iterator[dict[str, Any]]:
        """The cells of each point that is drawn."""
        grid = drawn_values(self.values, self.patients)
        if len(grid) > 1:
            # The band closes at the median.
            closes = grid[0] < self.typical and not is_stepped(self.values)
            for value in np.union1d(grid, [self.typical] if closes else []):
                ratio = self._ratio("ratio", value, self.typical)
                yield {"value": value, "typical": self.typical} | ratio

    def contrasts(self) -> dict[str, Any]:
        """Cells that compare the quartiles, and each with the median, which shows a U shape."""
        if len(np.unique(self.values)) < 3 or len(np.unique(self.patients)) < 4 * FEWEST_PATIENTS:
            return {}
        lower, upper = (
            blurred(quartile, self.values, self.patients, 0.1, abs(quartile))
            for quartile in np.quantile(self.values, [0.25, 0.75], method="nearest").tolist()
        )
        if lower >= upper:
            return {}
        cells = {"lower": lower, "typical": self.typical, "upper": upper}
        cells |= self._ratio("across", upper, lower)
        if lower < self.typical < upper:
            cells |= self._ratio("below", lower, self.typical)
            cells |= self._ratio("above", upper, self.typical)
        return cells

    def _ratio(self, name: str, value: float, reference: float) -> dict[str, Any]:
        at_value, at_reference = self.alone.design(np.array([[value], [reference]]))
        name, change = self.prefix + name, at_value - at_reference
        log_ratio = (change * self.weights).sum()
        with np.errstate(over="ignore"):
            if self.covariance is None:
                return {name: np.exp(log_ratio)}
            variance = (np.outer(change, change) * self.covariance).sum()
            margin = ndtri(1 - ALPHA / 2) * np.sqrt(max(variance, 0))
            ratio, low, high = np.exp(log_ratio + np.array([0, -margin, margin]))
        return {name: ratio} | ends(name, low, high)


def is_stepped(values: np.ndarray) -> bool:
    return len(np.unique(values)) <= MOST_STEPS


def drawn_values(values: np.ndarray, patients: np.ndarray, tail: float = TAIL) -> np.ndarray:
    """Round values over the range that enough patients reach, closer where patients are many.

    >>> drawn_values(np.geomspace(0.1, 100, 400), np.arange(400))[[0, 1, 2, -2, -1]].tolist()
    [0.2, 0.3, 0.4, 85.0, 90.0]
    """
    if is_stepped(values):
        return np.array([step for step in np.unique(values) if is_shared(step, values, patients)])
    grids = [round_grid(values, patients, 10, tail)]
    if not len(grids[0]):
        return grids[0]
    low, high = np.quantile(values, [tail, 1 - tail], method="nearest")
    for quarter in np.array_split(np.argsort(values, kind="stable"), 4):
        inside = quarter[(values[quarter] >= low) & (values[quarter] <= high)]
        grids.append(round_grid(values[inside], patients[inside], 3))
    return np.unique(np.concatenate(grids))
