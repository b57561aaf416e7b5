"""Which attributes the rough sets keep."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import labels_height, tooltips
from roughdx.report.view import WRAPPED, View

TITLE = "Rough-set reducts"
PLACE = 120
NEEDS = "whole_reduct"
FOLDED = True


def frequency(view: View) -> Markup:
    rows = view.rows("selection")
    chart = (
        view.marks(rows, "share", "name", "count")
        .mark_bar(color="#5b7083")
        .encode(
            # To stack bars, Vega keys an object by their names, and fails on `constructor`.
            x=alt.X("share:Q", stack=None, title="Training splits that keep it")
            .axis(format="%", tickCount=5)
            .scale(domain=[0, 1]),
            y=alt.Y("name:N", sort=None, title="Attribute").axis(labelExpr=WRAPPED),
            tooltip=tooltips(rows[0], "name", "share", "count"),
        )
    )
    height = labels_height([row["name"].text for row in rows], 18)
    return view.figure(chart, "How often each attribute is selected", height)
