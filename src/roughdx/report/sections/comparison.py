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
    standing = (row for row in view.rows("standing") if "useful" in row)
    unproven = {row.get("model") for row in standing if row.get("useful") != "clearly better"}
    rows = (row for row in view.rows("performance") if row["model"].value in unproven)
    return [row for row in rows if (row.get("auc_low") or 0) > 0.5]


def overview(view: View) -> Markup:
    """Draw the summary's chart: each model's score by the metric that ranks them."""
    return dots(view, view.rows("leader")[0]["metric"].value, with_no_skill=True)


def dots(view: View, metric: str, with_no_skill: bool = False) -> Markup:
    """Draw each model's metric with its interval. No skill is drawn only if it has one."""
    rows = [row for row in view.rows("performance") if f"{metric}_low" in row]
    rows = [row for row in rows if with_no_skill or row["model"].value != "no_skill"]
    chart, height = intervals(view, rows, metric), min(30 * len(rows), max(20 * len(rows), 280))
    return view.figure(
        chart, f"Each model's {rows[0][metric].about['label']}, with its interval", height
    )
