"""Each model against what the clinic uses now."""

TITLE = "Against the reference"
PLACE = 15
NEEDS = "gains"
TEMPLATE = """
{% from "gains.html" import filled_in, gains %}
<p>What each model gains over {{ v.row("gains").reference }}, on the same cases and folds.</p>
{{ filled_in(v.row("reference_missing")) }}
{{ gains(v.rows("gains")) }}
"""
