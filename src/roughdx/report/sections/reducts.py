"""Which attributes the rough sets keep."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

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
            y=alt.Y("name:N", sort=None, title="Attribute"),
            tooltip=tooltips(rows[0], "name", "share", "count"),
        )
    )
    return view.figure(chart, "How often each attribute is selected", 18 * len(rows))
