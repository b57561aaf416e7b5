"""The facts that a decision rests on, and how its sentences quote them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from roughdx.provenance.external_sets import seen_from, set_names
from roughdx.provenance.facts import Facts, Row, Table

MOST_NAMED = 5


@dataclass(frozen=True)
class Evidence:
    """The facts of one study, as if the external set of this name were its only one."""

    facts: Facts
    study: str
    external_set: str = ""

    @property
    def external_sets(self) -> list["Evidence"]:
        return [replace(self, external_set=name) for name in set_names(self.facts, self.study)]

    @property
    def set_label(self) -> str:
        """The start of a sentence about a named external set."""
        if not self.external_set:
            return ""
        return f"External set “{quote(self.only('external_account'), 'name')}”: "

    def rows(self, table: str, **where: Any) -> list[Row]:
        return seen_from(self.external_set, self.facts.table(self.study, table, **where))

    def row(self, table: str, **where: Any) -> Row | None:
        return next(iter(self.rows(table, **where)), None)

    def only(self, table: str, **where: Any) -> Row:
        (row,) = self.rows(table, **where)
        return row

    def having(self, table: str, column: str, **where: Any) -> list[Row]:
        """Return the rows that have a value in `column`."""
        return [row for row in self.rows(table, **where) if column in row]

    @property
    def models(self) -> list[str]:
        """The study's models, from the best score to the worst."""
        return [row["model"].value for row in self.rows("performance")]

    @property
    def target(self) -> str | None:
        """With follow-up, the placeholder of what is predicted, such as "death by 5 years"."""
        row = self.row("follow_up")
        return quote(row, "target") if row else None

    @property
    def moment(self) -> str:
        """By when a predictor must be known."""
        return "at the start of follow-up" if self.target else "before the diagnosis"

    def positives(self, row: Row) -> str:
        """Name the cases that a model should find. `row` has their class as `positive`."""
        return f"cases of {self.target}" if self.target else f"“{quote(row, 'positive')}” cases"

    def calls(self, model: str, prefix: str = "") -> Row:
        """A model's metrics by the rule that `predict` uses. `prefix` may be `external_`."""
        at_threshold = self.row(f"{prefix}threshold", model=model)
        return at_threshold or self.only(f"{prefix}performance", model=model)


def quote(row: Row, column: str) -> str:
    """Return the placeholder `{id}` of a fact. Users' text enters a sentence in no other way."""
    return f"{{{row[column].id}}}"


def quote_interval(row: Row, column: str) -> str:
    if f"{column}_low" not in row or f"{column}_high" not in row:
        return quote(row, column)
    low, high = quote(row, f"{column}_low"), quote(row, f"{column}_high")
    return f"{quote(row, column)} ({low} to {high})"


def quote_names(rows: list[Row]) -> str:
    names = ", ".join(quote(row, "name") for row in rows[:MOST_NAMED])
    return f"{names} and more" if rows[MOST_NAMED:] else names


def add_sentences(
    table: Table, id: str, cells: Mapping[str, Any], grounds: Iterable[str] = ()
) -> None:
    """Add a row whose lineage is the facts that it quotes, and those with the ids `grounds`."""
    sentences = (text for name, text in cells.items() if table.columns[name].style == "sentence")
    quoted = [fact for text in sentences for fact in re.findall(r"\{(.*?)\}", text or "")]
    table.add(id, cells, [], dict.fromkeys([*quoted, *grounds]))
