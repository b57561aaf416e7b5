"""Right and wrong calls."""

from roughdx.provenance.facts import Row
from roughdx.report.view import View

TITLE = "Sensitivity, specificity and errors"
PLACE = 40
NEEDS = "confusion"
TEMPLATE = """
{% from "parts.html" import matrices, metrics_table, only_picked %}
<p>Calls are made as <code>predict</code> makes them:
{{ "by a model's threshold if it has one, and otherwise by" if v.rows("threshold") else "by" }} the
likeliest class.{% if not v.rows("per_class") %} A positive call multiplies the odds of the disease
by LR+, and a negative one by LR−.{% endif %} {{ only_picked() }}</p>
{{ metrics_table(calls(v), ("brier", "auc"), v) }}
<h4>Confusion matrices</h4>
<p>Cases in an average repeat, each given to its likeliest class: the true class down, the predicted
class across.</p>
{{ matrices(v, "performance", "confusion", "cases") }}
{% if v.rows("per_class") %}
<h4>Each class against the rest</h4>
<div class="scroll"><table>
<thead><tr><th rowspan="2">Model</th>
{% for class in v.rows("classes") %}<th colspan="2">{{ class.name }}</th>{% endfor %}</tr>
<tr>{% for class in v.rows("classes") %}<th>Sensitivity</th><th>Specificity</th>
{% endfor %}</tr></thead>
{% for model in v.rows("performance") %}
<tr{{ v.of(model) }}><th>{{ model.model.text | name }}</th>
{% for row in v.rows("per_class", model=model.model.value) %}
<td>{{ row.sensitivity }}</td><td>{{ row.specificity }}</td>
{% endfor %}</tr>
{% endfor %}
</table></div>
{% endif %}
"""


def calls(view: View) -> list[Row | None]:
    return [view.calls(row["model"].value) for row in view.rows("performance")]
