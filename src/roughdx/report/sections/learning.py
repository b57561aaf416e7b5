"""Learning curves, beside the published one."""

import altair as alt
from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import DASHED, SOLID, percent, tooltips, with_dash_key
from roughdx.report.view import View

TITLE = "Learning curves"
PLACE = 170
NEEDS = "learning"
FOLDED = True


def curve(view: View, about: Row) -> Markup:
    model = about["model"].value
    rows = view.rows("learning_curve", model=model, features=about["features"].value)
    across, colour = alt.X("size:Q", title="Training cases"), view.shade(about)
    layers = [
        view.marks(rows, "fitted", "size")
        .mark_line(color=colour)
        .encode(x=across, y=percent("fitted", "Accuracy")),
        view.marks(rows, "accuracy", "size")
        .mark_circle(color=colour, size=30)
        .encode(
            x=across,
            y=percent("accuracy", "Accuracy"),
            tooltip=tooltips(rows[0], "size", "accuracy"),
        ),
    ]
    dashes = {"Fitted": SOLID}
    if model == "naive_bayes" and (cited := view.rows("published_curve")):
        dashes["Published"] = DASHED
        dots = alt.OverlayMarkDef(size=12, color="#888")
        layers.append(
            view.marks(cited, "accuracy", "size")
            .mark_line(color="#888", strokeDash=DASHED, point=dots)
            .encode(
                x=across,
                y=percent("accuracy", "Accuracy"),
                tooltip=tooltips(cited[0], "size", "accuracy"),
            )
        )
    named = f"{about['model'].text}, {about['features'].value}"
    chart = with_dash_key(alt.layer(*layers), dashes)
    return view.figure(chart, f"Accuracy by training cases, {named}")
