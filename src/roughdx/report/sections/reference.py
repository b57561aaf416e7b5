"""Each model against what the clinic uses now."""

TITLE = "Against the reference"
PLACE = 15
NEEDS = "gains"
TEMPLATE = """
{% from "parts.html" import table %}
{% set first = v.row("gains") %}
<p>What each model gains over {{ first.reference }}, on the same cases and folds. Above zero is
better in every column.
{% if "risk" in first %}The net benefit is that of treating from a risk of {{ first.risk }}.
{% endif %}
The verdict is by the {{ first.score }}, and allows for the number of models.</p>
{{ table(v.rows("gains"), ("model", "brier", "auc", "benefit" * ("risk" in first), "p",
         "verdict")) }}
"""
