"""Facts: the cells of result tables, each with a definition and a lineage.

A fact's id is `<row id>.<column>`. Its row says which inputs of the step it was computed `from`,
and which other facts it `uses`.
"""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from roughdx.provenance.event_names import quoted_class
from roughdx.provenance.records import read_json

FACTS = "facts.json"
_NUMBERS = {
    "count": "{:,.0f}",
    "mean": "{:,.1f}",
    "percent": "{:.1%}",
    "percent0": "{:.0%}",
    "percent2": "{:.2%}",
    "number": "{:.3f}",
    "error": "{:.4f}",
    "ratio": "{:,.2f}",
    "plain": "{:g}",
    "score": "{:.3g}",
    "digits": "{:.6g}",
    "coefficient": "{:.4f}",
}


@dataclass(frozen=True)
class Column:
    """The heading, format and definition of a column of facts.

    `definition` may quote the cells of its row, as `{column}`. It never holds users' text.

    `style` is a number format, or `text`, `name` (users' text), `model`, or `sentence` (text that
    quotes facts as `{id}`). In place of a number, a cell may hold a mark of `roughdx.privacy`.
    """

    label: str
    style: str
    definition: str = ""


@dataclass
class Table:
    name: str
    columns: dict[str, Column]
    rows: list[dict[str, Any]] = field(default_factory=list)

    def add(
        self,
        id: str,
        cells: Mapping[str, Any],
        inputs: Iterable[str],
        uses: Iterable[str] = (),
        calls: Mapping[str, Any] | None = None,
    ) -> None:
        """Add a row of facts. A cell that is None or not finite is left out, with its interval.

        `calls` picks, by the values of their columns, the saved calls that `accuracy` is of.
        """
        kept = {
            name: _plain(value, self.columns[name].style)
            for name, value in cells.items()
            if name in self.columns
        }
        for name in [name for name, value in kept.items() if value is None]:
            kept |= dict.fromkeys((f"{name}_low", f"{name}_high"))
        row = {"id": id, "cells": {k: v for k, v in kept.items() if v is not None}}
        extra = {"uses": list(uses), "calls": calls}
        self.rows.append(row | {"from": list(inputs)} | {k: v for k, v in extra.items() if v})


def _plain(value: Any, style: str) -> Any:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, float):
        # Ten digits, because maths libraries differ between CPUs in the last ones.
        # A figure in a table's own units can be of any size; any other this small is rounding.
        kept = value if style == "digits" else round(value, 14)
        return float(f"{kept:.10g}") + 0.0 if math.isfinite(value) else None
    return value


def save_tables(folder: Path, tables: Iterable[Table]) -> None:
    (folder / FACTS).write_text(by_line([asdict(table) for table in tables if table.rows]))


def by_line(value: Any, depth: int = 0) -> str:
    """JSON with one table row to a line, so that it reads well in a diff."""
    flat = json.dumps(value, allow_nan=False)
    if (
        not isinstance(value, dict | list)
        or len(flat) < 100
        or "cells" in value
        or "style" in value
    ):
        return flat
    inner = "\n" + " " * (depth + 1)
    if isinstance(value, list):
        items, ends = [by_line(item, depth + 1) for item in value], "[]"
    else:
        items, ends = [f"{json.dumps(k)}: {by_line(v, depth + 1)}" for k, v in value.items()], "{}"
    closing = "\n" + " " * depth + ends[1] + ("" if depth else "\n")
    return ends[0] + inner + f",{inner}".join(items) + closing


def display(value: Any, style: str) -> str:
    """Format a fact's value for a reader, in the given style.

    >>> display(0.98537, "percent2"), display(-0.004, "points"), display(0.0002, "p")
    ('98.54%', '−0.40', '< 0.001')
    >>> display(0.12679, "risk"), display(7.17e-7, "risk")
    ('12.7%', '0.0000717%')
    """
    if style == "points":
        return f"{round(100 * value, 2) + 0.0:+.2f}".replace("-", "−")
    if style == "risk":  # Three digits, so that a very low threshold does not read as zero.
        return f"{Decimal(f'{100 * value:.3g}'):f}%"
    if style == "p":
        return "< 0.001" if value < 0.001 else f"{value:.3f}"
    if style == "model":
        from roughdx.models.catalog import title  # A higher layer.

        return title(value)
    if style not in _NUMBERS or isinstance(value, str):
        return str(value)
    return _NUMBERS[style].replace("{:", "{:z").format(value).replace("-", "−")


@dataclass(frozen=True, eq=False)
class Row:
    """A row of facts, as it was saved. `step` is the id of the step that computed it."""

    step: str
    table: dict[str, Any]
    saved: dict[str, Any]

    @property
    def id(self) -> str:
        return self.saved["id"]

    def __contains__(self, column: str) -> bool:
        return column in self.saved["cells"]

    def __getitem__(self, column: str) -> "Fact":
        if column not in self:
            raise KeyError(f"{self.id}.{column}")
        return Fact(self, column)

    def get(self, column: str) -> Any:
        """A cell's value, or None."""
        return self.saved["cells"].get(column)

    def with_interval(self, column: str) -> str:
        ends = [self[column + end].text for end in ("_low", "_high") if column + end in self]
        return self[column].text + (f" ({' to '.join(ends)})" if ends else "")

    def facts(self) -> Iterator["Fact"]:
        return (Fact(self, column) for column in self.saved["cells"])


@dataclass(frozen=True)
class Fact:
    row: Row
    column: str

    @property
    def id(self) -> str:
        return f"{self.row.id}.{self.column}"

    @property
    def value(self) -> Any:
        return self.row.saved["cells"][self.column]

    @property
    def about(self) -> dict[str, str]:
        return self.row.table["columns"][self.column]

    @property
    def text(self) -> str:
        return display(self.value, self.about["style"])

    @property
    def definition(self) -> str:
        texts = dict.fromkeys(self.row.table["columns"], "(undefined)")
        for fact in self.row.facts():
            is_class = fact.column in ("truth", "predicted", "positive", "of")
            texts[fact.column] = quoted_class(fact.text) if is_class else fact.text
        return (self.about["definition"] or self.about["label"] + ".").format_map(texts)


class Facts(dict[str, Fact]):
    """Facts by id, from the tables of each step."""

    def __init__(self, tables: Mapping[str, list[dict[str, Any]]]):
        self.rows = [
            Row(step, table, saved)
            for step, of_step in tables.items()
            for table in of_step
            for saved in table["rows"]
        ]
        if len({row.id for row in self.rows}) < len(self.rows):
            raise ValueError("two rows of facts have one id")
        self.named: dict[str, list[Row]] = defaultdict(list)
        for row in self.rows:
            self.named[row.table["name"]].append(row)
        # Each model is scored by a step of its own, and readers want the best one first.
        rank = {row.id.removesuffix(".behind"): at for at, row in enumerate(self.named["standing"])}
        self.named["performance"].sort(key=lambda row: rank.get(row.id, 0))
        self.update((fact.id, fact) for row in self.rows for fact in row.facts())

    @classmethod
    def load(cls, folders: Mapping[str, Path]) -> "Facts":
        paths = {name: folder / FACTS for name, folder in folders.items()}
        return cls({name: read_json(path) for name, path in paths.items() if path.exists()})

    def spelt(self, fact: Fact) -> str:
        """A fact's text, with the facts that a sentence quotes filled in."""
        if fact.about["style"] != "sentence":
            return fact.text
        return "".join(part if isinstance(part, str) else part.text for part in self.parts(fact))

    def parts(self, sentence: Fact) -> list[str | Fact]:
        parts = sentence.value.replace("}", "{").split("{")
        return [self[part] if place % 2 else part for place, part in enumerate(parts)]

    def table(self, study: str, name: str, **where: Any) -> list[Row]:
        return [
            row
            for row in self.named[name]
            if row.id.startswith(f"{study}.")
            and all(row.saved["cells"].get(column) == value for column, value in where.items())
        ]
