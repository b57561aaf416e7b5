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
        """Earlier releases recorded the recommended model, but none of the rest."""
        return bool(self.facts.table(self.study, "recommendation"))

    @property
    def recommendation(self) -> Row:
        (row,) = self.facts.table(self.study, "recommendation")
        return row

    def use(self, model: str) -> Row:
        """The model's scores and calls in words."""
        (row,) = self.facts.table(self.study, "model_use", model=model)
        return row

    def cautions(self, model: str) -> list[Row]:
        return self.facts.table(self.study, "cautions", model=model)

    def spelt(self, rows: list[Row], *columns: str) -> list[str]:
        """As plain text, these sentences of each row that has them."""
        return [self.facts.spelt(row[name]) for row in rows for name in columns if name in row]

    def described(self, model: str) -> list[str]:
        """Lines for a terminal: how the model does, and then each caution."""
        lines = self.spelt([self.use(model)], "scores", "calls", "external")
        return lines + [f"Caution: {text}" for text in self.spelt(self.cautions(model), "text")]
