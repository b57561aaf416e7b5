"""The headline comparison."""

from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import intervals
from roughdx.report.view import View

TITLE = "Which could be the best"
PLACE = 10
NEEDS = "performance"


def ranks_without_skill(view: View) -> list[Row]:
    """The models whose AUC looks better than chance, although their verdict is not."""
    unproven = {row["model"].value for row in view.rows("standing", useful="not clearly better")}
    rows = (row for row in view.rows("performance") if row["model"].value in unproven)
    return [row for row in rows if (row.get("auc_low") or 0) > 0.5]


def overview(view: View) -> Markup:
    """The one chart of the first screen."""
    return dots(view, view.rows("leader")[0]["metric"].value, floor=True)


def dots(view: View, metric: str, floor: bool = False) -> Markup:
    """With the `floor`, it also has the model with no skill, where that has an interval."""
    rows = [row for row in view.rows("performance") if f"{metric}_low" in row]
    rows = [row for row in rows if floor or row["model"].value != "no_skill"]
    chart, height = intervals(view, rows, metric), min(30 * len(rows), max(20 * len(rows), 280))
    return view.figure(
        chart, f"Each model's {rows[0][metric].about['label']}, with its interval", height
    )
