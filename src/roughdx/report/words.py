"""A study's own words for its columns and codes, from its data dictionary."""

from collections import Counter
from collections.abc import Mapping

from roughdx.provenance.event_names import ending_name, event_by, with_column
from roughdx.provenance.facts import Facts

# A class of such a name says only that the outcome happened.
_AFFIRMATIVE = {"yes", "y", "1", "true", "present", "positive"}


class Words:
    """Looks up labels, units and meanings. Where the dictionary has none, the raw text stands.

    No two columns get the same label, nor two levels of a column the same meaning, since a chart
    would draw them as one.
    """

    def __init__(self, facts: Facts, study: str):
        self._columns = {
            row.get("attribute"): row.saved["cells"] for row in facts.table(study, "dictionary")
        }
        attributes = (row.get("attribute") for row in facts.table(study, "cohort_differences"))
        self.columns: list[str] = list(dict.fromkeys([*self._columns, *attributes]))
        stated = {name: self._columns.get(name, {}).get("label") or name for name in self.columns}
        alike = Counter((label, self.unit(name)) for name, label in stated.items())
        units = {
            name: self.unit(name) for name in stated if alike[stated[name], self.unit(name)] == 1
        }
        self._labels = told_apart(stated, units)
        meanings: dict[str, dict[str, str]] = {}
        for row in facts.table(study, "dictionary_levels"):
            level = str(row.get("level"))
            meanings.setdefault(row.get("attribute"), {})[level] = row.get("meaning") or level
        self._meanings = {column: told_apart(levels) for column, levels in meanings.items()}
        self.outcome_column: str = next(
            (row.get("outcome") or "" for row in facts.table(study, "about")), ""
        )
        self._follow_up = next(iter(facts.table(study, "follow_up")), None)
        classes = facts.table(study, "classes") if self._follow_up else []
        self._no_event = classes[0].get("name") if classes else None

    def label(self, column: str) -> str:
        return self._labels.get(column, column)

    def unit(self, column: str) -> str:
        """The column's unit, or an empty text."""
        return self._columns.get(column, {}).get("unit") or ""

    def heading(self, column: str) -> str:
        """The label with its unit, such as "Bilirubin (mg/dL)"."""
        label, unit = self.label(column), self.unit(column)
        is_stated = f"({unit})" in label or f"[{unit}]" in label
        return f"{label} ({unit})" if unit and not is_stated else label

    def levels(self, column: str) -> dict[str, str]:
        """The meaning of each of the column's codes, in the dictionary's order."""
        return self._meanings.get(column, {})

    def level(self, column: str, raw_level: str) -> str:
        return self.levels(column).get(raw_level, raw_level)

    @property
    def outcome(self) -> str:
        """The label of the outcome's column."""
        return self.label(self.outcome_column)

    def class_name(self, raw_class: str) -> str:
        # With follow-up, a label such as "alive" or "0" is that of the censored, not of this class.
        return (
            "no event"
            if raw_class == self._no_event
            else self.level(self.outcome_column, raw_class)
        )

    def event(self, raw_class: str) -> str:
        """What follows "risk of": the class, or the outcome's label if the class is just a yes.

        With follow-up, the event comes with its horizon, as in "death by 5 years".
        """
        if self._follow_up and raw_class == self._follow_up.get("positive"):
            return event_by(self._event(raw_class), self.outcome, self._follow_up["period"].value)
        return self._event(raw_class)

    def risk_title(self, kind: str, raw_class: str) -> str | list[str]:
        """An axis's title, such as "Mean risk of ill". Any horizon has a line of its own."""
        if not self._follow_up:
            return f"{kind} of {self.event(raw_class)}"
        return [f"{kind} of {self.untimed_event(raw_class)}", f"by {self._follow_up.get('period')}"]

    def untimed_event(self, raw_class: str) -> str:
        """The event with no horizon, as it follows "incidence of"."""
        if not self._follow_up:
            return with_column(self._event(raw_class), self.outcome)
        is_event = raw_class == self._follow_up.get("positive")
        return ending_name(self._event(raw_class), self.outcome, is_event)

    def _event(self, raw_class: str) -> str:
        name = self.class_name(raw_class)
        is_labelled = self.outcome != self.outcome_column
        return self.outcome if is_labelled and name.lower() in _AFFIRMATIVE else name

    @property
    def time_heading(self) -> str:
        """The title of an axis of follow-up time."""
        if not self._follow_up:
            return ""
        unit = self._follow_up.get("unit") or self.label(self._follow_up["column"].value)
        return f"Follow-up ({unit})"

    def limits(self, column: str) -> tuple[float | None, float | None]:
        """The lowest and the highest possible value. Either is None if it is not stated."""
        cells = self._columns.get(column, {})
        return cells.get("low"), cells.get("high")


def told_apart(texts: Mapping[str, str], marks: Mapping[str, str] | None = None) -> dict[str, str]:
    """Add its mark, which is by default its key, to each text that several keys share.

    >>> told_apart({"sbp": "Pressure", "dbp": "Pressure", "age": "Age"})
    {'sbp': 'Pressure (sbp)', 'dbp': 'Pressure (dbp)', 'age': 'Age'}
    """
    uses, distinct = Counter(texts.values()), {}
    for key, text in texts.items():
        mark = (marks or {}).get(key) or key
        distinct[key] = f"{text} ({mark})" if uses[text] > 1 and mark != text else text
    return distinct
