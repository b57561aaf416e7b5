"""The trainers, with and without the GA start."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import doubling, lines
from roughdx.report.view import View

TITLE = "Trainers"
NEEDS = "trainers"
TEMPLATE = """
{% from "parts.html" import table %}
{% set first = v.row("trainers") %}
<p>{{ first.model.text | name }} with each trainer, on the folds of the first repeat. Each has a
twin of the same size, {{ first.hidden }} hidden nodes on average, that starts from random weights.
The p-value compares their final errors.</p>
{{ convergence(v) }}
{{ table(v.rows("trainers"), ("trainer", "start", "error", "p", "work", "accuracy")) }}
"""


def convergence(view: View) -> Markup:
    rows = view.rows("trainer_curves")
    error = alt.Y("error:Q", title="Training error", scale=alt.Scale(type="sqrt"))
    chart = lines(view, rows, doubling("step", "Epoch", rows), error, "trainer", "start")
    legend = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolSize=500)
    legend.symbolStrokeColor = "black"
    dashed = chart.encode(strokeDash=alt.StrokeDash("start:N", legend=legend))
    return view.figure(dashed, "Training error by trainer and start", 300)
