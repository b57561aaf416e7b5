"""Calibration and net benefit."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.probabilities import curves
from roughdx.report.view import View

__all__ = ["curves"]
TITLE = "Calibration and net benefit"
PLACE = 22
NEEDS = "calibration"


def risks(view: View) -> Markup:
    rows, ends = view.rows("risks"), ("tenth", "quarter", "three_quarters", "nine_tenths")
    classes = [row["name"] for row in view.rows("classes")]
    title = view.words.risk_title("Predicted probability", classes[1].value)
    if classes[2:]:
        title = "Predicted probability of the true class"
    base = view.picked_marks(rows, "median", "truth", *ends).encode(
        y=alt.Y(
            "model:N", sort=[row["model"].text for row in view.rows("performance")], title="Model"
        ),
        yOffset=alt.YOffset("truth:N", sort=[name.text for name in classes]),
        color=view.colour(rows, "truth"),
        tooltip=tooltips(rows[0], "model", "truth", "median", *ends),
    )
    scale, axis = alt.Scale(domain=[0, 1]), alt.Axis(format="~%", tickCount=5)
    chart = alt.layer(
        base.mark_rule().encode(
            alt.X("tenth:Q", title=title, scale=scale, axis=axis), x2="nine_tenths"
        ),
        base.mark_rule(strokeWidth=6).encode(alt.X("quarter:Q", title=title), x2="three_quarters"),
        base.mark_circle(size=70, opacity=1, stroke="white").encode(alt.X("median:Q", title=title)),
    )
    return view.figure(chart, "Risks in each class", min(14 * len(rows), 260))
