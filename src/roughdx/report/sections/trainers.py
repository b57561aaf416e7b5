"""The trainers, with and without the GA start."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import DASHED, SOLID, dash_scale, doubling, lines, with_dash_key
from roughdx.report.view import View

TITLE = "Trainers"
PLACE = 160
NEEDS = "trainers"
FOLDED = True


def convergence(view: View) -> Markup:
    rows = view.rows("trainer_curves")
    error = alt.Y("error:Q", title="Training error", scale=alt.Scale(type="sqrt"))
    chart = lines(view, rows, doubling("step", "Epoch", rows), error, "trainer", "start")
    dashes = dict(zip(sorted({row["start"].text for row in rows}), (SOLID, DASHED), strict=True))
    dashed = chart.encode(
        strokeDash=alt.StrokeDash("start:N", scale=dash_scale(dashes), legend=None)
    )
    return view.figure(with_dash_key(dashed, dashes), "Training error by trainer and start", 300)
