"""Say how a rebuild differs from a bundle that other software made."""

from roughdx.audit.rerun import changed_facts, mismatch
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.summaries import headline_ids

MOST_LISTED = 5


def disagreement(recorded: Ledger, again: Ledger) -> str:
    """Account for the recorded facts that the rebuild does not give, or return "" if it gives all.

    A fact that only the rebuild has is no disagreement, since the authors never reported it.
    """
    differing = [id for id in changed_facts(recorded, again) if id in recorded.facts]
    if not differing:
        return ""
    dropped = [id for id in differing if id not in again.facts]
    ends = [id for id in differing if id in again.facts and id.endswith(("_low", "_high"))]
    others = [id for id in differing if id in again.facts and not id.endswith(("_low", "_high"))]
    headlines = set(headline_ids(recorded))
    moved = [id for id in differing if id in headlines]
    counts = {
        "the same": len(recorded.facts) - len(differing),
        "ends of intervals that differ": len(ends),
        "others that differ": len(others),
        "not computed by this software": len(dropped),
    }
    headline = (
        f"Of the {len(headlines)} scores in metrics.json, these differ: {len(moved)}."
        if moved
        else f"All {len(headlines)} scores in metrics.json are the same."
    )
    # Sentences are left out of the examples, because each is too long for a line.
    figures = [id for id in others if not isinstance(recorded.facts[id].value, str)]
    examples = list(dict.fromkeys(moved + figures + ends))[:MOST_LISTED]
    return "\n".join(
        [
            "Not verified: the installed software differs from that of the run, and so does its "
            "rebuild. Versions can work a figure out differently, so only a rebuild with the "
            "recorded software can settle whether these are right.",
            f"{headline} Of all {len(recorded.facts):,} facts:",
            *(f"  {count:>6,}  {kind}" for kind, count in counts.items() if count),
            *(["For example:"] if examples else []),
            *(f"  {mismatch(recorded, again, id)}" for id in examples),
        ]
    )
