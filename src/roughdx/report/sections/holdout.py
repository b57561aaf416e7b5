"""One hold-out split, and how much luck there is in one."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import DASHED, tooltips
from roughdx.report.view import View

TITLE = "One hold-out split"
PLACE = 110
NEEDS = "holdout"
FOLDED = True


def published(view: View) -> list:
    return [row for row in view.rows("published") if row.id.endswith(".rs_ga_bp")]


def spread(view: View) -> Markup:
    rows = view.rows("holdout_histogram")
    across = alt.X(
        "accuracy:Q",
        title="Accuracy on one hold-out split",
        scale=alt.Scale(zero=False),
        axis=alt.Axis(format="~%", tickCount=6),
    )
    layers = [
        view.marks(rows, "count", "accuracy", "model")
        .mark_circle(opacity=1, stroke="white", strokeWidth=0.5)
        .encode(
            x=across,
            y=alt.Y(
                "model:N",
                sort=list(dict.fromkeys(row["model"].text for row in rows)),
                title="Model",
            ),
            size=alt.Size("count:Q", legend=alt.Legend(title="Splits", orient="bottom")),
            color=view.picked_out(rows),
            order=alt.Order("count:Q", sort="descending"),
            tooltip=tooltips(rows[0], "model", "accuracy", "count"),
        )
    ]
    if cited := published(view):
        line = view.marks(cited, "accuracy").mark_rule(strokeDash=DASHED, strokeWidth=2)
        # Under the circles, so that it takes no click of theirs.
        layers.insert(0, line.encode(x=across, tooltip=tooltips(cited[0], "accuracy")))
    height = 34 * len(view.rows("holdout"))
    return view.figure(alt.layer(*layers), "Accuracy over many hold-out splits", height)
