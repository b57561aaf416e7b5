"""Right and wrong calls."""

from roughdx.provenance.facts import Row
from roughdx.report.view import View

TITLE = "Sensitivity, specificity and errors"
PLACE = 40
NEEDS = "confusion"


def counts(view: View) -> list[Row | None]:
    return [view.row("calls", model=row["model"].value) for row in view.rows("performance")]


def calls(view: View) -> list[Row | None]:
    return [view.calls(row["model"].value) for row in view.rows("performance")]
