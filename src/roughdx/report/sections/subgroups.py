"""The models within each subgroup."""

TITLE = "Subgroups"
PLACE = 70
NEEDS = "leader"
ANCHOR = "subgroup_sizes"
TEMPLATE = """
{% from "parts.html" import by_group, only_picked, unscored %}
{% if not v.rows("subgroup_sizes") %}
<p>This was not examined. A model can do well overall and badly for one group of patients. Name
columns such as sex and age under the study's <code>subgroups</code> in params.yaml, or a column of
hospitals as its <code>site</code>.</p>
{% else %}
<p>The cross-validated predictions, within each group. Calls are made as <code>predict</code> makes
them.
{% if not v.rows("per_class") %}A positive intercept means that the model understates the risk.
{% endif %}
Groups differ by chance too, so compare the intervals and not the figures alone.
{{ only_picked() }}</p>
{{ by_group(v, "subgroups", ("group", "column")) }}
{{ unscored(v.rows("subgroup_sizes", scored="no")) }}
{% endif %}
"""
