"""A study's decision as its facts state it. Every output reads it from here."""

from dataclasses import dataclass

from roughdx.provenance.facts import Facts, Row


@dataclass(frozen=True)
class Decision:
    facts: Facts
    study: str

    @property
    def recommended(self) -> str | None:
        rows = self.facts.table(self.study, "leader")
        return rows[0].get("recommended") if rows else None

    @property
    def is_recorded(self) -> bool:
        """Whether the facts have the whole decision. Earlier releases recorded only the model."""
        return bool(self.facts.table(self.study, "recommendation"))

    @property
    def recommendation(self) -> Row:
        (row,) = self.facts.table(self.study, "recommendation")
        return row

    def use(self, model: str) -> Row:
        """The row of facts that describes a model's scores and calls in words."""
        (row,) = self.facts.table(self.study, "model_use", model=model)
        return row

    def cautions(self, model: str) -> list[Row]:
        return self.facts.table(self.study, "cautions", model=model)

    def spelt(self, rows: list[Row], *columns: str) -> list[str]:
        """The sentences in these columns of the rows, as plain text."""
        return [self.facts.spelt(row[name]) for row in rows for name in columns if name in row]

    def described(self, model: str) -> list[str]:
        """Lines for a terminal: how the model does, and then each caution."""
        lines = self.spelt([self.use(model)], "scores", "calls", "external")
        return lines + [f"Caution: {text}" for text in self.spelt(self.cautions(model), "text")]
