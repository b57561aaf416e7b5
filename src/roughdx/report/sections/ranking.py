"""Principal components, ranked four ways."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import lines, percent
from roughdx.report.view import View

TITLE = "Ranking principal components"
PLACE = 180
NEEDS = "ranking"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import table %}
<p>In each training fold the components are ranked, a subset is grown in rank order, and the size
with the best training accuracy is kept. The table gives the held-out accuracy of that whole
procedure. The subset shown is the one chosen on the whole table; no score depends on it.</p>
{{ table(v.rows("ranking"), ("model", "ranking", "accuracy", "sd", "size", "subset")) }}
<h4>Accuracy against the number of components</h4>
<p>The choice is made on the training accuracy, never on the held-out accuracy.</p>
{% for model in v.rows("ranking") | map(attribute="model") | unique(attribute="value") %}
<h4>{{ model.text | name }}</h4>
<div class="grid">
{{ curve(v, model.value, "training") }}{{ curve(v, model.value, "accuracy") }}
</div>
{% endfor %}
<h4>The first components of the whole table, by each ranking</h4>
{{ table(v.rows("ranking_order"), ("rank", "variance", "r2", "auc", "fisher")) }}
"""


def curve(view: View, model: str, column: str) -> Markup:
    title = "Training accuracy" if column == "training" else "Held-out accuracy"
    across = alt.X("size:Q", title="Components", axis=alt.Axis(tickMinStep=1))
    rows = view.rows("ranking_curve", model=model)
    chart = lines(view, rows, across, percent(column, title), "ranking")
    return view.figure(chart, f"{title} by components, {rows[0]['model'].text}", 170)
