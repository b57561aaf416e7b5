"""Right and wrong calls."""

from roughdx.provenance.facts import Row
from roughdx.report.view import View

TITLE = "Sensitivity, specificity and errors"
PLACE = 40
NEEDS = "confusion"
TEMPLATE = """
{% from "parts.html" import matrices, metrics_table, only_picked, table %}
<p>Calls are made as <code>predict</code> makes them:
{{ "by a model's threshold if it has one, and otherwise by" if v.rows("threshold") else "by" }} the
likeliest class.{% if not v.rows("per_class") %} A positive call multiplies the odds of the disease
by LR+, and a negative one by LR−.{% endif %} {{ only_picked() }}</p>
{% for row in v.rows("calls", model=v.featured.value) if "missed" in row %}
<p>{{ row.model.text | name }} calls a case “{{ row.positive }}”
{% if "threshold" in row %}from a risk of {{ row.threshold }}.
{% else %}when its risk is above one half.{% endif %}
In cross-validation it misses {{ row.missed }} of {{ row.positives }} such cases, and raises a false
alarm in {{ row.false_alarms }} of the {{ row.negatives }} others.
{% if "threshold" not in row %}At the cut-off that finds {{ row.benchmark }} of the
“{{ row.positive }}” cases, its specificity is {{ row.benchmark_specificity }}.{% endif %}</p>
{% endfor %}
{{ metrics_table(calls(v), ("brier", "auc"), v) }}
{% if not v.rows("per_class") %}
<h4>In whole cases</h4>
{{ table(counts(v), ("model", "threshold", "missed", "positives", "false_alarms", "negatives",
         "benchmark_specificity"), v=v) }}
<p class="note">The last column is read from the ROC curve, with the cut-off chosen after the
outcomes were seen. A threshold has to be set beforehand, so at the same sensitivity its specificity
is often lower.</p>
{% endif %}
<h4>Confusion matrices</h4>
<p>The same calls in an average repeat, before rounding to whole cases: the true class down, the
predicted class across.</p>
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


def counts(view: View) -> list[Row | None]:
    return [view.row("calls", model=row["model"].value) for row in view.rows("performance")]


def calls(view: View) -> list[Row | None]:
    return [view.calls(row["model"].value) for row in view.rows("performance")]
