"""Confusion matrices, ROC curves and precision-recall curves."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import lines, percent
from roughdx.report.view import View

TITLE = "Errors"
PLACE = 60
NEEDS = "confusion"
TEMPLATE = """
{% from "parts.html" import matrices %}
<h4>Confusion matrices</h4>
<p>Cases in an average repeat: the true class down, the predicted class across.</p>
{{ matrices(v, "performance", "confusion", "cases") }}
{% if v.rows("per_class") %}
<h4>Each class against the rest</h4>
<div class="scroll"><table>
<thead><tr><th rowspan="2">Model</th>
{% for class in v.rows("classes") %}<th colspan="2">{{ class.name }}</th>{% endfor %}</tr>
<tr>{% for class in v.rows("classes") %}<th class="right">Sensitivity</th><th>Specificity</th>
{% endfor %}</tr></thead>
{% for model in v.rows("performance") %}
<tr><th>{{ model.model.text | name }}</th>
{% for row in v.rows("per_class", model=model.model.value) %}
<td>{{ row.sensitivity }}</td><td>{{ row.specificity }}</td>
{% endfor %}</tr>
{% endfor %}
</table></div>
{% endif %}
<h4>ROC curves</h4>
<p>The second chart enlarges the corner where good tests differ. Choose a model in a legend to
pick it out.</p>
<div class="grid">{{ roc(v, false) }}{{ roc(v, true) }}</div>
<h4>Precision and recall</h4>
<p>The share of positive calls that are right, as the threshold falls and more cases are found. With
no skill it stays near the prevalence.</p>
<div class="grid">{{ precision(v) }}</div>
"""


def precision(view: View) -> Markup:
    x = alt.X(
        "sensitivity:Q", title="Sensitivity (recall)", axis=alt.Axis(format="~%", tickCount=5)
    )
    y = percent("precision", "Precision").scale(zero=True)
    return view.figure(
        lines(view, view.rows("precision_recall"), x, y), "Precision and recall", 260
    )


def roc(view: View, corner: bool) -> Markup:
    low, high = (0.02, 0.2) if corner else (0, 1)
    rows = [row for row in view.rows("roc") if low <= row["false_positive_rate"].value <= high]
    axis = alt.Axis(format="~%", tickCount=5)
    scale = alt.Scale(zero=False) if corner else alt.Scale(domain=[0, 1])
    chart = lines(
        view,
        rows,
        alt.X("false_positive_rate:Q", title="False positive rate", axis=axis),
        alt.Y("sensitivity:Q", title="Sensitivity", axis=axis, scale=scale),
    )
    return view.figure(chart, "ROC curves" + ", enlarged" * corner, 260)
