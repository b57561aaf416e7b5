"""The models within each subgroup."""

TITLE = "Subgroups"
PLACE = 30
NEEDS = "subgroup_sizes"
TEMPLATE = """
{% from "parts.html" import by_group, unscored %}
<p>The cross-validated predictions, within each group. Calls are made as <code>predict</code> makes
them.
{% if not v.rows("per_class") %}A positive intercept means that the model understates the risk.
{% endif %}
Groups differ by chance too, so compare the intervals and not the figures alone.</p>
{{ by_group(v, "subgroups", ("column", "group")) }}
{{ unscored(v.rows("subgroup_sizes", scored="no")) }}
"""
