"""The headline comparison."""

from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import intervals
from roughdx.report.view import View

TITLE = "Comparison"
PLACE = 10
NEEDS = "performance"
TEMPLATE = """
{% from "parts.html" import cell, metrics_table %}
{% set design, choice = v.row("cv_design"), v.row("leader") %}
<p>Each model was tested on {{ design.cases }} cases by cross-validation in {{ design.folds }}
stratified folds, with {{ design.repeats }} repeat{{ "s" if design.repeats.value > 1 }}. All models
share the folds. {{ v.row("grouping").text }}
Lines and small figures are {{ design.level }} intervals.
{% if v.rows("per_class") %}Each figure but accuracy and MCC is a mean over the classes.{% endif %}
</p>
<h4>Which model could be the best?</h4>
<p>Models are ranked by {{ choice.score }}. The Brier score is the mean squared error of the risks,
so lower is better. “No skill” gives every case the training rows' share of each class, and skill is
the share of the way from there to a perfect score. The comparisons pair the folds, and allow for
their overlap and for the number of models.</p>
<div class="grid">
{% for metric in (choice.metric.value, "auc" if choice.metric.value != "auc" else "brier") %}
{{ dots(v, metric) }}{% endfor %}
</div>
{% set standing = ("skill", "useful", "gap", "most", "verdict") %}
{% set risks = ("brier", "auc") %}
<div class="scroll"><table>
<thead><tr><th>Model</th>
{% for metric in risks %}
<th>{{ v.row("performance").table.columns[metric].label | name }}</th>{% endfor %}
{% for column in standing %}{% set about = v.row("standing").table.columns[column] %}
<th class="{{ about.style }}">{{ about.label }}</th>{% endfor %}</tr></thead>
{% for row in v.rows("performance") %}
<tr>{{ cell(row, "model") }}{% for metric in risks %}{{ cell(row, metric) }}{% endfor %}
{% for column in standing %}
{{ cell(v.row("standing", model=row.model.value), column) }}{% endfor %}</tr>
{% endfor %}
</table></div>
<p class="note">With no skill the AUC falls a little below a half, because a fold with more of a
class leaves less of it to train on.</p>
<h4>Calls</h4>
<p>As <code>predict</code> makes them:
{{ "by a model's threshold if it has one, and otherwise by" if v.rows("threshold") else "by" }} the
likeliest class.{% if not v.rows("per_class") %} A positive call multiplies the odds of the disease
by LR+, and a negative one by LR−.{% endif %}</p>
{{ metrics_table(calls(v), risks) }}
"""


def calls(view: View) -> list[Row | None]:
    return [view.calls(row["model"].value) for row in view.rows("performance")]


def dots(view: View, metric: str) -> Markup:
    """Where every model is far ahead of no skill, that would only squeeze them together."""
    near = metric != "auc" and view.rows("standing", useful="not clearly better")
    rows = [row for row in view.rows("performance") if near or row["model"].value != "no_skill"]
    chart = intervals(view, rows, metric)
    return view.figure(chart, f"Each model's {metric}, with its interval", 22 * len(rows))
