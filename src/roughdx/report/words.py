"""A study's own words for its columns and codes, from its data dictionary."""

from roughdx.provenance.facts import Facts


class Words:
    """Looks up labels, units and meanings. Where the dictionary has none, the raw text stands."""

    def __init__(self, facts: Facts, study: str):
        self._columns = {
            row.get("attribute"): row.saved["cells"] for row in facts.table(study, "dictionary")
        }
        self._meanings: dict[str, dict[str, str]] = {}
        for row in facts.table(study, "dictionary_levels"):
            level = str(row.get("level"))
            meanings = self._meanings.setdefault(row.get("attribute"), {})
            meanings[level] = row.get("meaning") or level
        self.outcome_column: str = next(
            (row.get("outcome") or "" for row in facts.table(study, "about")), ""
        )

    def label(self, column: str) -> str:
        return self._columns.get(column, {}).get("label") or column

    def unit(self, column: str) -> str:
        """The column's unit, or an empty text."""
        return self._columns.get(column, {}).get("unit") or ""

    def heading(self, column: str) -> str:
        """The label with its unit, such as "Bilirubin (mg/dL)"."""
        unit = self.unit(column)
        return self.label(column) + (f" ({unit})" if unit else "")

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
        return self.level(self.outcome_column, raw_class)

    def limits(self, column: str) -> tuple[float | None, float | None]:
        """The lowest and the highest possible value. Either is None if it is not stated."""
        cells = self._columns.get(column, {})
        return cells.get("low"), cells.get("high")
