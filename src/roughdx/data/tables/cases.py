"""A cleaned table, as every later step sees it."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import numpy as np
import polars as pl

from roughdx.data.tables.timed import FollowUp, Wording
from roughdx.errors import RoughdxError, choices

_FOLLOW_UP_COLUMNS = ("time", "status", "site")


@dataclass(frozen=True)
class ColumnReading:
    """What a study decided about the cells of one attribute, or of its label.

    `codes` are the numbers that mean "missing", and `unit` may follow a number. An attribute that
    is half of a pair such as 127/83 is number `half`, 0 or 1, of the column `source`. In a column
    of `ticks`, the `blanks` mean no. `binary` says that the only numbers are 0 and 1. The
    dictionary allows no number beyond `low` and `high`, or none but the codes in `possible`.
    `answers` has its codes for yes and no, where those are not the usual ones.
    """

    codes: list[float] = field(default_factory=list)
    unit: str | None = None
    source: str | None = None
    half: int = 0
    ticks: list[str] = field(default_factory=list)
    blanks: list[str] = field(default_factory=list)
    binary: bool = False
    low: float | None = None
    high: float | None = None
    possible: list[str] = field(default_factory=list)
    answers: dict[str, bool] = field(default_factory=dict)

    @property
    def has_limits(self) -> bool:
        return bool(self.possible) or self.low is not None or self.high is not None


@dataclass(frozen=True)
class Conventions:
    """How a study writes its values, so that new cases are read in the same way.

    `marks` are as in `Data.marks`. `columns` leaves out those that are read plainly. Models
    of formats 1 and 2 recorded no units, and `has_units` is false for them.
    """

    decimal: Literal[".", ","] | None = None
    marks: dict[str, list[str]] = field(default_factory=dict)
    columns: dict[str, ColumnReading] = field(default_factory=dict)
    has_units: bool = True

    def of(self, name: str) -> ColumnReading:
        return self.columns.get(name) or ColumnReading()

    @classmethod
    def parse(cls, saved: dict[str, Any]) -> "Conventions":
        if "columns" not in saved:  # Cases that a release with format 2 models cleaned.
            return cls(saved["decimal"], saved["marks"], has_units=False)
        columns = {name: ColumnReading(**reading) for name, reading in saved["columns"].items()}
        return cls(saved["decimal"], saved["marks"], columns, saved["has_units"])


@dataclass(frozen=True)
class Cases:
    """The labelled rows of a table as arrays, ready for modelling.

    `X` has NaN for a missing cell and, in a categorical column, the index of the level.

    `y` indexes `classes`; with two classes, 1 is the positive one. Cases that share a `groups`
    number stay on one side of a split. `rows` are 1-based data rows of the raw file, and
    `id` names its id column.

    With `follow_up`, `y` is 1 for an event by the horizon. It is 0 for all others, even for those
    censored before the horizon, whose outcome nobody knows.
    """

    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray
    rows: np.ndarray
    features: list[str]
    levels: list[list[str] | None]
    classes: list[str]
    id: str | None = None
    conventions: Conventions = field(default_factory=Conventions)
    follow_up: FollowUp | None = None

    @property
    def categorical(self) -> tuple[int, ...]:
        return tuple(column for column, levels in enumerate(self.levels) if levels is not None)

    @property
    def inputs(self) -> int:
        """The number of model inputs: one for each measurement, and one for each level of a
        category.
        """
        return sum(len(levels) if levels else 1 for levels in self.levels)

    @property
    def observed(self) -> np.ndarray:
        """`y`, with one more code after the classes for those censored before the horizon."""
        if self.follow_up is None:
            return self.y
        return np.where(self.follow_up.known, self.y, len(self.classes))

    def columns(self, names: Iterable[str], setting: str) -> list[int]:
        """The places of the attributes that a setting names."""
        for name in names:
            if name not in self.features:
                reason = f"there is no attribute {name!r}. {choices(name, self.features)}"
                raise RoughdxError(f"{setting}: {reason}")
        return [self.features.index(name) for name in names]

    def ranges(self, named: dict[str, str]) -> tuple[tuple[int, ...], ...]:
        """Return the columns of each (low, high) pair, refusing any row that is out of order."""
        pairs = tuple(tuple(self.columns(pair, "ranges")) for pair in named.items())
        for low, high in pairs:
            ends = f"{self.features[low]!r} and {self.features[high]!r}"
            if self.levels[low] or self.levels[high]:
                raise RoughdxError(f"ranges: {ends} must both be numbers.")
            for row in self.rows[self.X[:, low] > self.X[:, high]][:1]:
                raise RoughdxError(f"ranges: in row {row}, {ends} are not from low to high.")
        return pairs

    def keeping(self, columns: list[int]) -> "Cases":
        features = [self.features[at] for at in columns]
        levels = [self.levels[at] for at in columns]
        return replace(self, X=self.X[:, columns], features=features, levels=levels)

    def positions(self, rows: np.ndarray) -> np.ndarray:
        return np.searchsorted(self.rows, rows)

    def save(self, folder: Path) -> None:
        columns = {f"x{column + 1}": values for column, values in enumerate(self.X.T)}
        frame = pl.DataFrame({"row": self.rows, "group": self.groups, "class": self.y, **columns})
        names = {"features": self.features, "levels": self.levels, "classes": self.classes}
        more: dict[str, Any] = {"id": self.id, "conventions": asdict(self.conventions)}
        if timed := self.follow_up:
            arrays = {key: getattr(timed, key) for key in _FOLLOW_UP_COLUMNS}
            frame = frame.with_columns(
                pl.Series(key, values) for key, values in arrays.items() if values is not None
            )
            more["follow_up"] = {"horizon": timed.horizon, "wording": asdict(timed.wording)}
        frame.write_parquet(folder / "cases.parquet")
        (folder / "names.json").write_text(json.dumps(names | more, indent=1))

    @classmethod
    def load(cls, folder: Path) -> "Cases":
        frame = pl.read_parquet(folder / "cases.parquet", glob=False)
        names = json.loads((folder / "names.json").read_text())
        timed = {
            key: frame[key].to_numpy(writable=True) for key in _FOLLOW_UP_COLUMNS if key in frame
        }
        if saved := names.get("follow_up"):
            wording = Wording(**saved["wording"])
            names["follow_up"] = FollowUp(**timed, horizon=saved["horizon"], wording=wording)
        return cls(
            X=frame.drop("row", "group", "class", *timed).to_numpy(order="c", writable=True),
            y=frame["class"].to_numpy(),
            groups=frame["group"].to_numpy(),
            rows=frame["row"].to_numpy(),
            **names | {"conventions": Conventions.parse(names["conventions"])},
        )
