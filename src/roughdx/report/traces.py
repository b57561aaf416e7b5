"""The traces of a page's facts, in a form that states each step and each chain once."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from roughdx.provenance.facts import Fact, Row
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import CHECK, Lineage, artifact, describe_step, lineage, position


def _subject(row: Row) -> str:
    """Name the row's study, and its model if the row is about that model."""
    study, *parts = row.id.split(".")
    return study + (f", {row['model'].text}" if row.get("model") in parts else "")


def traces(ledger: Ledger, shown: Iterable[Fact]) -> dict[str, Any]:
    chains: dict[Lineage, int] = {}
    rows: dict[str, Any] = {}
    facts: dict[str, Any] = {}
    # A trace has the raw names, which are those of the files that an auditor opens.
    waiting = [ledger.facts[fact.id] for fact in shown]
    for fact in waiting:
        row = fact.row
        if row.id not in rows:
            uses = row.saved.get("uses", [])
            waiting += [ledger.facts[id] for id in uses]
            chain = chains.setdefault(lineage(ledger, row), len(chains))
            rows[row.id] = [row.step, row.table["name"], chain, uses, _subject(row), position(row)]
        text = ledger.facts.spelt(fact)
        facts[fact.id] = [fact.about["label"], text, fact.value, fact.definition]
    return {
        "facts": facts,
        "rows": rows,
        "chains": list(map(asdict, chains)),
        "steps": {id: describe_step(ledger, id) for id in ledger.steps},
        "artifacts": {id: artifact(ledger, id) for id in ledger.tables},
        "code": ledger.code,
        "libraries": ledger.libraries,
        "check": CHECK,
    }
