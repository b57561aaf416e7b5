"""The rules behind each rule network."""

from roughdx.report.sections.importance import LEVELS, numbered

__all__ = ["LEVELS", "numbered"]
TITLE = "Rules"
PLACE = 150
NEEDS = "rule_counts"
FOLDED = True
TEMPLATE = """
{% for counts in v.rows("rule_counts") %}
<p>From the whole table, {{ counts.model.text | name }} induces {{ counts.induced }} rules and keeps
{{ counts.kept }}. These are the {{ counts.shown }} with most support. A rule that is right for
fewer than {{ counts.least }} patients is never shown, because it could describe them. For the same
reason support and confidence are rounded down, and the values were rounded first. No score
depends on these rules: each training split induces its own.
{% if numbered(v.rows("cohort")) %}{{ LEVELS }}{% endif %}</p>
<div class="scroll"><table>
<thead><tr><th>Rule</th><th>Support, at least</th><th>Confidence, at least</th></tr></thead>
{% for rule in v.rows("rules", model=counts.model.value) %}
<tr><th>IF {{ rule.condition }} THEN <strong>{{ rule.outcome }}</strong></th>
<td>{{ rule.support }}</td><td>{{ rule.confidence }}</td></tr>
{% endfor %}
</table></div>
{% endfor %}
"""
