"""How few attributes would do."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

TITLE = "Tests that could be dropped"
PLACE = 64
NEEDS = "fewer"


def curve(view: View, metric: str) -> Markup:
    rows, low, high = view.rows("fewer"), f"{metric}_low", f"{metric}_high"
    label, style = (rows[0][metric].about[key] for key in ("label", "style"))
    base = view.marks(rows, metric, "size", low, high).encode(
        x=alt.X("size:Q", title="Attributes")
        .scale(type="sqrt", nice=False)
        .axis(values=[row["size"].value for row in rows], format="d", labelOverlap="greedy"),
        color=alt.value("#5b7083"),
        tooltip=tooltips(rows[0], "size", metric, low, high),
    )
    scale, axis = alt.Scale(zero=False), alt.Axis(format="~%" if "percent" in style else "~f")
    band = base.mark_rule().encode(alt.Y(f"{low}:Q", title=label, scale=scale, axis=axis), y2=high)
    line = base.mark_line(point=alt.OverlayMarkDef(size=45)).encode(
        alt.Y(f"{metric}:Q", title=label)
    )
    return view.figure(band + line, f"{label} by the number of attributes", 200)
