"""How a model's risk changes with one attribute, while the others stay as patients have them."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.comparison.performance import MODEL
from roughdx.analyses.explain.curves import drawn_values, is_stepped
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.likeness import spread
from roughdx.evaluation.outcome import outcome_of
from roughdx.methods.numerics.round_numbers import round_grid
from roughdx.provenance.facts import Column, Table

LEADING, ROWS, TAIL = 6, 300, 0.05
_MOST_LEVELS = 12
# The share of cases that even steps may leave beyond one end of a chart.
_MOST_LEFT_OUT = 0.15
COLUMNS = {
    "model": MODEL,
    "attribute": Column("Attribute", "name"),
    "truth": Column("Class", "name"),
    "value": Column(
        "Value",
        "digits",
        f"A round value that {TAIL:.0%} of cases reach, or one of a few that patients share.",
    ),
    "level": Column("Level", "name"),
    "code": Column("Its number", "count"),
    "risk": Column(
        "Mean risk",
        "percent",
        "The saved model's mean probability of {truth}, when {attribute} is set to this value in "
        f"up to {ROWS} of the study's cases. It is the model's behaviour, not a causal effect.",
    ),
}


def effect_table(
    study: str,
    cases: Cases,
    models: Mapping[str, Callable[[np.ndarray], np.ndarray]],
    columns: Iterable[int],
    names: LevelNames,
) -> Table:
    """Tabulate the partial dependence of each model's risk on each of `columns`.

    Each of `models` is a function from rows of attributes to probabilities.
    """
    table, sample = Table("effects", COLUMNS), cases.X[spread(len(cases.X), ROWS)]
    for column in columns:
        name, grid = cases.features[column], _grid(cases, column, names)
        for model, predict in models.items() if len(grid) > 1 else ():
            for point, value in enumerate(grid, 1):
                changed = sample.copy()
                changed[:, column] = value
                risks = predict(changed).mean(axis=0)
                about = names.cells(name, value) if cases.levels[column] else {"value": value}
                for label in outcome_of(cases).scored:
                    cells = {"model": model, "attribute": name, "truth": cases.classes[label]}
                    id = f"{study}.{model}.effect.{column + 1}.{label + 1}.{point}"
                    table.add(id, cells | about | {"risk": risks[label]}, [f"model/{model}"])
    return table


def _grid(cases: Cases, column: int, names: LevelNames) -> np.ndarray:
    values = cases.X[:, column]
    if cases.levels[column]:
        codes = np.array(list(names.common[cases.features[column]]), dtype=int) - 1
        counts = (values[:, None] == codes).sum(axis=0)
        return np.sort(codes[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]])
    known = ~np.isnan(values)
    return effect_values(values[known], cases.groups[known])


def effect_values(values: np.ndarray, patients: np.ndarray) -> np.ndarray:
    """Even steps, unless the column has few values or is so skewed that they miss many cases."""
    even = round_grid(values, patients, 6, TAIL)
    if len(even) and not is_stepped(values):
        left_out = max((values < even[0]).mean(), (values > even[-1]).mean())
        if left_out <= _MOST_LEFT_OUT:
            return even
    return drawn_values(values, patients, TAIL)
