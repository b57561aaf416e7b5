"""The headline comparison."""

from markupsafe import Markup

from roughdx.report.charts import intervals
from roughdx.report.view import View

TITLE = "Comparison"
PLACE = 10
NEEDS = "performance"
TEMPLATE = """
{% from "parts.html" import metrics_table, table %}
{% set design = v.row("cv_design") %}
<p>Each model was tested on {{ design.cases }} cases by cross-validation in {{ design.folds }}
stratified folds, with {{ design.repeats }} repeat{{ "s" if design.repeats.value > 1 }}. All models
share the folds. {{ v.row("grouping").text }}
Lines and small figures are {{ design.level }} intervals.
{% if v.rows("per_class") %}Each figure but accuracy and MCC is a mean over the classes.{% endif %}
</p>
<div class="grid">
{% for metric in ("accuracy", "sensitivity", "specificity") %}{{ dots(v, metric) }}{% endfor %}
</div>
{{ metrics_table(v.rows("performance")) }}
{% if v.rows("gaps_to_leader") %}
<h4>Is the lead more than noise?</h4>
<p>How far {{ v.row("leader").model }} is ahead of each model, in points of accuracy. The test pairs
the folds, allows for their overlap, and is adjusted for the number of comparisons.</p>
{{ table(v.rows("gaps_to_leader"), ("model", "gap", "p", "verdict")) }}
{% endif %}
"""


def dots(view: View, metric: str) -> Markup:
    rows = view.rows("performance")
    chart = intervals(view, rows, metric)
    return view.figure(chart, f"Each model's {metric}, with its interval", 22 * len(rows))
