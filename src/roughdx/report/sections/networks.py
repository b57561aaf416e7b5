"""Networks by accuracy, size and work."""

TITLE = "Networks compared"
PLACE = 140
NEEDS = "networks"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import cell %}
{% set rows = v.rows("networks") %}
<p>Each network against {{ rows[0].model.text | name }}, on the same folds. Work counts the visits
of a weight for a row in training, so it does not depend on the machine.</p>
<div class="scroll"><table>
<thead><tr><th>Model</th><th>Accuracy</th><th>Points gained</th><th>Adjusted p</th><th>Weights</th>
<th>Work, millions</th><th>Times less work</th></tr></thead>
{% for row in rows %}
{% set against = v.row("against_baseline", model=row.model.value) or {} %}
<tr>{{ cell(row, "model") }}{{ cell(row, "accuracy") }}{{ cell(against, "gap") }}
{{ cell(against, "p") }}{{ cell(row, "weights") }}{{ cell(row, "work") }}
{{ cell(against, "speed") }}</tr>
{% endfor %}
</table></div>
"""
