"""Convergence, with and without the GA start."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import doubling, lines
from roughdx.report.view import View

TITLE = "Training"
PLACE = 130
NEEDS = "loss_curve"
FOLDED = True


def curve(view: View, table: str, step: str) -> Markup:
    rows = view.rows(table)
    error = alt.Y("error:Q", title="Training error", scale=alt.Scale(type="sqrt"))
    chart = lines(view, rows, doubling("step", step, rows), error)
    return view.figure(chart, f"Training error by {step}")
