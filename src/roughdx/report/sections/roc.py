"""ROC curves and precision-recall curves."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import lines, percent
from roughdx.report.view import View

TITLE = "ROC and precision–recall"
PLACE = 20
NEEDS = "roc"


def precision(view: View) -> Markup:
    x = alt.X(
        "sensitivity:Q", title="Sensitivity (recall)", axis=alt.Axis(format="~%", tickCount=5)
    )
    y = percent("precision", "Precision (PPV)").scale(zero=True)
    return view.figure(
        lines(view, view.rows("precision_recall"), x, y), "Precision and recall", 260
    )


def roc(view: View, corner: bool) -> Markup:
    low, high = (0.02, 0.2) if corner else (0, 1)
    rows = [row for row in view.rows("roc") if low <= row["false_positive_rate"].value <= high]
    rows = [row for row in rows if not corner or row.get("model") != "no_skill"]
    axis = alt.Axis(format="~%", tickCount=5)
    scale = alt.Scale(zero=False) if corner else alt.Scale(domain=[0, 1])
    chart = lines(
        view,
        rows,
        alt.X("false_positive_rate:Q", title="False positive rate", axis=axis),
        alt.Y("sensitivity:Q", title="Sensitivity", axis=axis, scale=scale),
    )
    return view.figure(chart, "ROC curves, enlarged" if corner else "ROC curves", 260)
