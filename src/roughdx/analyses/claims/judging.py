"""What a claim is, what it may read, and how its verdict becomes facts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from roughdx.analyses.claims.papers import papers
from roughdx.evaluation.estimates import Estimate, Estimates
from roughdx.provenance.facts import Column, Facts, Row, Table

VERDICTS = {True: "reproduced", False: "not reproduced", None: "not tested"}


class Untestable(Exception):
    """The reason, as a sentence, why this run cannot test a claim."""


@dataclass(frozen=True)
class Quote:
    """A fact's id and value. In an f-string it becomes `{id}`, which the report shows as a link."""

    id: str
    value: Any

    def __format__(self, spec: str) -> str:
        return f"{{{self.id}}}"


@dataclass
class Evidence:
    """A study's facts, as read by one claim. It records the ids that the claim used."""

    study: str
    facts: Facts
    estimates: Estimates
    paper: str = ""
    row: str = ""
    used: list[str] = field(default_factory=list)
    columns: dict[str, Column] = field(default_factory=dict)
    cells: dict[str, Any] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Quote:
        id = f"{self.study}.{name}"
        if id not in self.facts:
            raise Untestable("The study does not run the models or the experiment that this needs.")
        self.used.append(id)
        return Quote(id, self.facts[id].value)

    def of(self, row: Row, column: str) -> Quote:
        return self[f"{row.id.partition('.')[2]}.{column}"]

    def rows(self, table: str, **where: Any) -> list[Row]:
        return self.facts.table(self.study, table, **where)

    def estimate(self, model: str, metric: str) -> Estimate:
        self[f"{model}.{metric}"]
        return self.estimates[model][metric]

    def published(self, figure: str) -> Quote:
        id = f"{self.study}.published.{self.paper}.{figure}"
        self.used.append(id)
        return Quote(id, papers()[self.paper]["figures"][figure][0])

    def note(self, name: str, value: Any, column: Column) -> Quote:
        """Record a figure that the claim computed as a new fact, and return a quote of it."""
        self.columns[name], self.cells[name] = column, value
        return Quote(f"{self.row}.{name}", value)

    def require_records(self, figure: str = "records") -> None:
        ours, theirs = self["data.records"], self.published(figure)
        if ours.value != theirs.value:
            raise Untestable(f"The claim is about a table of {theirs} records; this has {ours}.")


@dataclass(frozen=True)
class Claim:
    """A published claim and the rule that it is judged by.

    `statement` quotes the paper's figures as `{name}`. `judge` returns a sentence about what the
    study measured, and whether the claim holds.
    """

    name: str
    statement: str
    rule: str
    judge: Callable[[Evidence], tuple[str, bool]]


def judge_paper(paper: str, claims: list[Claim], study: Evidence) -> list[Table]:
    about = papers()[paper]
    cited = Table(
        "published",
        {"citation": Column("Citation", "text", "{citation}")}
        | {
            name: Column(label, style, f"{label}, as published.")
            for name, (_, style, label) in about["figures"].items()
        },
    )
    figures = {name: value for name, (value, *_) in about["figures"].items()}
    cited.add(f"{study.study}.published.{paper}", figures | {"citation": about["citation"]}, [])

    prefix = f"{study.study}.claims.{paper}"
    fresh = (
        replace(study, paper=paper, row=f"{prefix}.{claim.name}", used=[], columns={}, cells={})
        for claim in claims
    )
    judged = list(map(_judge, claims, fresh))
    rows = [table.rows[0] for table in judged]
    counts = Counter(row["cells"]["verdict"] for row in rows)
    tally = Table(
        "papers",
        {"paper": Column("Paper", "name"), "title": Column("Paper", "name")}
        | {
            verdict.replace(" ", "_"): Column(f"Claims {verdict}", "count")
            for verdict in VERDICTS.values()
        },
    )
    cells = {verdict.replace(" ", "_"): counts[verdict] for verdict in VERDICTS.values()}
    uses = [f"{row['id']}.verdict" for row in rows]
    tally.add(prefix, {"paper": paper, "title": about["title"]} | cells, [], uses)
    return [cited, *judged, tally]


def _judge(claim: Claim, evidence: Evidence) -> Table:
    figures = papers()[evidence.paper]["figures"]
    quoted = {
        name: evidence.published(name) for name in figures if f"{{{name}}}" in claim.statement
    }
    evidence.used.append(f"{evidence.study}.published.{evidence.paper}.citation")
    holds: bool | None
    try:
        measured, holds = claim.judge(evidence)
    except Untestable as reason:
        measured, holds = str(reason), None
    table = Table(
        "claims",
        {
            "paper": Column("Paper", "name"),
            "statement": Column("Published", "sentence"),
            "measured": Column("Measured", "sentence"),
            "rule": Column(
                "Rule", "text", "The rule is fixed in the code, the same for any result."
            ),
            "verdict": Column("Verdict", "text", "{rule}"),
            **evidence.columns,
        },
    )
    cells = {
        "paper": evidence.paper,
        "statement": claim.statement.format_map(quoted),
        "measured": measured,
        "rule": claim.rule,
        "verdict": VERDICTS[holds if holds is None else bool(holds)],
    }
    table.add(evidence.row, cells | evidence.cells, [], list(dict.fromkeys(evidence.used)))
    return table
