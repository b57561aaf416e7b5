"""What became of the published claims."""

from roughdx.provenance.facts import Fact, Row
from roughdx.report.view import View

TITLE = "Published claims"
PLACE = 100
NEEDS = "papers"
# The section that shows each table whose name starts so. An experiment goes before the comparison.
_SHOWN_IN = {
    "holdout": "holdout",
    "learning": "learning",
    "ranking": "ranking",
    "trainer": "trainers",
    "ga_": "loss_curve",
    "networks": "networks",
    "against_baseline": "networks",
    "reduct_sizes": "whole_reduct",
    "whole_reduct": "whole_reduct",
    "performance": "claimed",
}


def evidence(view: View, claim: Row) -> str | None:
    """Return the anchor of the section that shows the results which a claim rests on."""
    used = [view.page.facts[id].row.table["name"] for id in claim.saved.get("uses", ())]
    anchors = (
        anchor
        for start, anchor in _SHOWN_IN.items()
        if any(name.startswith(start) for name in used)
    )
    return next(anchors, None)


def scores(view: View, claims: list[Row]) -> list[Fact]:
    """The cross-validated metrics that these claims rest on, without the ends of intervals."""
    used = (view.page.facts[id] for claim in claims for id in claim.saved.get("uses", ()))
    return [
        fact
        for fact in used
        if fact.row.table["name"] == "performance" and not fact.column.endswith(("_low", "_high"))
    ]
