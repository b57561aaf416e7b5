"""Convergence, with and without the GA start."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import doubling, lines
from roughdx.report.view import View

TITLE = "Training"
PLACE = 130
NEEDS = "loss_curve"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import table %}
<p>Squared error on the training rows, as the median over folds.
{% if v.rows("ga_curve") %}A genetic algorithm first picks the starting weights of the GA models;
backpropagation then trains every network. The GA ignores weight decay, so the error can rise
after it.{% endif %} Only networks with the papers' trainers have these curves. The charts show
those that are picked.</p>
<div class="grid">
{% if v.rows("ga_curve") %}{{ curve(v, "ga_curve", "GA generation") }}{% endif %}
{{ curve(v, "loss_curve", "Backpropagation epoch") }}
</div>
{% if v.rows("ga_start") %}
{{ table(v.rows("ga_start"),
         ("model", "epochs", "plain_epochs", "ga_cost", "error", "plain_error")) }}
{% endif %}
"""


def curve(view: View, table: str, step: str) -> Markup:
    rows = view.rows(table)
    error = alt.Y("error:Q", title="Training error", scale=alt.Scale(type="sqrt"))
    chart = lines(view, rows, doubling("step", step, rows), error)
    return view.figure(chart, f"Training error by {step}")
