"""Principal components, ranked four ways."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import lines, percent
from roughdx.report.view import View

TITLE = "Ranking principal components"
PLACE = 180
NEEDS = "ranking"
FOLDED = True


def curve(view: View, model: str, column: str) -> Markup:
    title = "Training accuracy" if column == "training" else "Held-out accuracy"
    across = alt.X("size:Q", title="Components", axis=alt.Axis(tickMinStep=1))
    rows = view.rows("ranking_curve", model=model)
    chart = lines(view, rows, across, percent(column, title), "ranking")
    return view.figure(chart, f"{title} by components, {rows[0]['model'].text}", 170)
