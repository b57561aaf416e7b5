"""Why a number moved since an earlier revision, and whether it is still current."""

from dataclasses import asdict
from typing import Any

from roughdx.config import load_params
from roughdx.errors import RoughdxError
from roughdx.planning.run import Plan
from roughdx.provenance.changes import Basis, basis, changes, ledger_at
from roughdx.provenance.facts import Fact
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.trace import lineage


def _upstream(ledger: Ledger, fact: Fact) -> Basis:
    steps = (ledger.steps[step] for step in lineage(ledger, fact.row).steps)
    return basis(steps, ledger.code, ledger.libraries)


def since(ledger: Ledger, fact: Fact, revision: str) -> dict[str, Any]:
    earlier = ledger_at(revision)
    if fact.id not in earlier.facts:
        raise RoughdxError(f"{fact.id} was not reported at {revision}.")
    old = earlier.facts[fact.id]
    moved = changes(_upstream(earlier, old), _upstream(ledger, fact))
    return {
        "revision": revision,
        "old": old.value,
        "new": fact.value,
        "changes": list(map(asdict, moved)),
    }


def outdated(ledger: Ledger, fact: Fact) -> list[str]:
    """What has changed in this folder, upstream of the fact, since it was published."""
    try:
        plan = Plan(load_params())
    except RoughdxError as error:
        return [str(error)]
    wanted = lineage(ledger, fact.row).steps
    now = basis((step.describe() for step in plan.steps if step.id in wanted), **plan.software)
    return [
        "the code" if change.kind == "code" else f"{change.kind} {change.name}"
        for change in changes(_upstream(ledger, fact), now)
    ]
