"""Why a number moved since an earlier revision, and whether it is still current."""

from dataclasses import asdict
from typing import Any

from roughdx.audit.changes import basis, changes, changes_between, current_basis, ledger_at
from roughdx.config.params import load_params
from roughdx.errors import RoughdxError
from roughdx.jobs.keys import RunKeys
from roughdx.provenance.facts import Fact
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import lineage


def since(ledger: Ledger, fact: Fact, revision: str) -> dict[str, Any]:
    earlier = ledger_at(revision)
    if fact.id not in earlier.facts:
        raise RoughdxError(f"{fact.id} was not reported at {revision}.")
    old = earlier.facts[fact.id]
    then, now = lineage(earlier, old.row).steps, lineage(ledger, fact.row).steps
    return {
        "revision": revision,
        "old": old.value,
        "new": fact.value,
        "changes": list(map(asdict, changes_between(earlier, then, ledger, now))),
    }


def outdated(ledger: Ledger, fact: Fact) -> list[str]:
    """What has changed in this folder, upstream of the fact, since it was published."""
    steps = lineage(ledger, fact.row).steps
    try:
        now = current_basis(ledger, steps, RunKeys(load_params()))
    except RoughdxError as error:
        return [str(error)]
    return [
        "the code" if change.kind == "code" else f"{change.kind} {change.name}"
        for change in changes(basis(ledger, steps), now)
    ]
