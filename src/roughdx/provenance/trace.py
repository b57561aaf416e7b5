"""Follow a fact back to raw files and citations."""

from dataclasses import dataclass
from typing import Any

from roughdx.provenance.facts import FACTS, Fact, Row
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.narration import narrate

CHECK = "roughdx verify"
# The endings of the names of tables in which each row is one dot of a curve.
_CURVES = (
    *("_curve", "_curves", "_histogram", "roc", "precision_recall"),
    *("decision", "policies", "effects", "fewer"),
)
_NO_POSITION = ("model", "code", "correct", "predictions", "splits", "positive")


@dataclass(frozen=True)
class Lineage:
    """What a row of facts was made from, and no more. `steps` run from the row back to the data."""

    steps: tuple[str, ...]
    citations: tuple[str, ...]


def lineage(ledger: Ledger, row: Row) -> Lineage:
    steps, citations = set[str](), dict[str, None]()

    def climb(step: str) -> None:
        if step not in steps:
            steps.add(step)
            for upstream in ledger.steps[step]["inputs"].values():
                climb(upstream)

    row_steps = set[str]()

    def visit(row: Row) -> None:
        if "citation" in row:
            citations[row["citation"].value] = None
            return
        # A step has many inputs, but this row was computed from some of them only.
        row_steps.add(row.step)
        for role in row.saved["from"]:
            climb(ledger.steps[row.step]["inputs"][role])
        for id in row.saved.get("uses", ()):
            visit(ledger.facts[id].row)

    visit(row)
    ordered = (step for step in reversed(ledger.steps) if step in steps or step in row_steps)
    return Lineage(tuple(ordered), tuple(citations))


def describe_step(ledger: Ledger, id: str) -> dict[str, Any]:
    step = ledger.steps[id]
    return {
        "step": id,
        "rule": id.split("/")[1],
        "did": narrate(ledger, id),
        "params": step["params"],
        "folder": step["folder"],
        "sources": list(step["sources"].values()),
    }


def position(row: Row) -> str | None:
    """Where on its curve a dot lies, or None if the row is no dot."""
    if not row.table["name"].endswith(_CURVES):
        return None
    cells = (fact for fact in row.facts() if not fact.column.endswith(("_low", "_high")))
    named = (fact for fact in cells if fact.column not in _NO_POSITION)
    return "; ".join(f"{fact.about['label']}: {fact.text}" for fact in named)


def artifact(ledger: Ledger, step: str) -> dict[str, str]:
    """The file in which a step saved its facts."""
    saved = ledger.steps[step]
    return {"path": f"{saved['folder']}/{FACTS}", "sha256": saved["outputs"][FACTS]}


def trace(ledger: Ledger, fact: Fact) -> dict[str, Any]:
    row, origin = fact.row, lineage(ledger, fact.row)
    steps = [describe_step(ledger, step) for step in origin.steps]
    cell = {"table": row.table["name"], "row": row.id, "column": fact.column}
    return {
        "id": fact.id,
        "label": fact.about["label"],
        "value": fact.value,
        "text": ledger.facts.spelt(fact),
        "definition": fact.definition,
        "position": position(row),
        "link": f"reports/report.html#{fact.id}",
        "artifact": artifact(ledger, row.step) | cell,
        "uses": row.saved.get("uses", []),
        "steps": steps,
        "sources": list({raw["path"]: raw for step in steps for raw in step["sources"]}.values()),
        "citations": list(origin.citations),
        "code": ledger.code,
        "libraries": ledger.libraries,
        "check": CHECK,
    }
