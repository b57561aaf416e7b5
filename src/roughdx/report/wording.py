"""Facts whose `text` is in the words of the study's dictionary. Their ids and values stay raw."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from roughdx.models.catalog import title
from roughdx.provenance.facts import Fact, Facts, Row
from roughdx.report.joined_names import conditions, group_name, listed
from roughdx.report.words import Words, told_apart

# Cells that name a class or a column: in any table, or in only this table.
_CLASSES = {"truth", "predicted", "positive", "risks.of", "rules.outcome"}
_CLASSES |= {"classes.name", "external_classes.name"}
_COLUMNS = {"attribute", "column", "about.outcome", "gaps.name", "remarks.name", "selection.name"}
_COLUMNS |= {"external_strange.name"}
# These tables give figures in the attribute's unit.
_WITH_UNITS = {"cohort", "equation", "formula_inputs", "effects"}
_WITH_UNITS |= {"equation_curves", "equation_contrasts"}
_BY_GROUP = ("subgroups", "subgroup_sizes", "sites", "site_sizes")


class Wording:
    """Decides by a fact's table and column, never by its spelling, what kind of thing it names."""

    def __init__(self, facts: Facts, study: str):
        self.words = Words(facts, study)
        models = [row.get("model") for row in facts.table(study, "models")]
        self._titles = told_apart({model: self._title(model) for model in models})
        # Table 1's other headings, "All" and "External", could be the names of classes too.
        classes = len(facts.table(study, "classes"))
        self._class_groups = {
            row.id
            for row in facts.table(study, "cohort_groups")
            if 0 < int(row.id.rpartition(".")[2]) <= classes
        }

    def _title(self, model: str) -> str:
        """A model that is named after a column, as an existing score is, takes its label."""
        if title(model) == model:
            return self._label_like(model)
        return re.sub(r"(?<=\().+(?=\)$)", lambda part: self._label_like(part[0]), title(model))

    def _label_like(self, name: str) -> str:
        """The label of the column of this name, which a model's name spells without punctuation."""
        alike = [column for column in self.words.columns if _letters(column) == _letters(name)]
        column = alike[0] if len(alike) == 1 else name
        return name if self.words.label(column) == column else self.words.label(column)

    def text(self, fact: Fact, raw: str) -> str:
        """Reword a fact, whose text without a dictionary is `raw`."""
        row, words, style = fact.row, self.words, fact.about["style"]
        table = row.table["name"]
        cell = f"{table}.{fact.column}"
        if style == "model":
            return self._titles.get(fact.value, raw)
        if cell in ("follow_up.target", "external_follow_up.target"):
            return words.event(row["positive"].value)
        if cell == "follow_up.competing":
            return ", ".join(map(words.untimed_event, raw.split(", ")))
        if cell == "rules.condition":
            return conditions(words, raw)
        if (style == "text" and table in ("grouping", "remarks")) or cell == "remarks.reason":
            return re.sub("(?<=“).+?(?=”)", lambda quoted: words.label(quoted[0]), raw)
        if style != "name":
            return raw
        if {fact.column, cell} & _CLASSES or row.id in self._class_groups:
            return words.class_name(raw)
        if cell == "importance.attribute":
            return listed(words, raw, " + ", row.get("attributes"))
        if fact.column == "names" and row.get("size"):
            return listed(words, raw, ", ", row.get("size"))
        if cell in ("fewer.added", "censoring.attribute", "external_censoring.attribute"):
            return listed(words, raw, ", ")
        if {fact.column, cell} & _COLUMNS:
            return words.heading(raw) if table in _WITH_UNITS else words.label(raw)
        if fact.column == "level" and not is_numbered(row):
            return words.level(row.get("attribute"), raw)
        if fact.column == "group":
            return group_name(words, row.get("column"), raw)
        return raw


def is_numbered(row: Row) -> bool:
    """Whether the row calls its level by a number, because the study hides the names."""
    return row.get("level") == f"level {row.get('code')}"


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@dataclass(frozen=True, eq=False)
class WordedRow(Row):
    wording: Wording

    def __getitem__(self, column: str) -> Fact:
        return WordedFact(self, super().__getitem__(column).column)

    def facts(self) -> Iterator[Fact]:
        return (WordedFact(self, column) for column in self.saved["cells"])


@dataclass(frozen=True)
class WordedFact(Fact):
    row: WordedRow

    @property
    def text(self) -> str:
        return self.row.wording.text(self, super().text)


class WordedFacts(Facts):
    """A copy of `facts`, in which each study with a dictionary or follow-up is in its own words."""

    def __init__(self, facts: Facts):
        described = facts.named["dictionary"] + facts.named["dictionary_levels"]
        described += facts.named["follow_up"]
        wordings = {study: Wording(facts, study) for study in set(map(study_of, described))}
        worded = {
            row: WordedRow(row.step, row.table, row.saved, wordings[study_of(row)])
            for row in facts.rows
            if study_of(row) in wordings
        }
        self.rows = [worded.get(row, row) for row in facts.rows]
        self.named = defaultdict(list)
        for table, rows in facts.named.items():
            self.named[table] = [worded.get(row, row) for row in rows]
        for table in _BY_GROUP:
            self.named[table] = _in_level_order(self.named[table])
        self.update(facts)
        self.update((fact.id, fact) for row in worded.values() for fact in row.facts())


def study_of(row: Row) -> str:
    return row.id.partition(".")[0]


def _in_level_order(rows: list[Row]) -> list[Row]:
    """Sort each column's groups as the dictionary lists them, with any others after those."""
    columns = list(dict.fromkeys((study_of(row), row.get("column")) for row in rows))

    def place(row: Row) -> tuple[int, int]:
        column, group = row.get("column"), row.get("group")
        levels = row.wording.words.levels(column) if isinstance(row, WordedRow) else {}
        return columns.index((study_of(row), column)), [*levels, group].index(group)

    return sorted(rows, key=place)
