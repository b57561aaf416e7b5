"""From the file to the analysis, and whether that is enough."""

TITLE = "Flow and sample size"
PLACE = 2
NEEDS = "sample_size"
TEMPLATE = """
{% from "cases.html" import flow, sample_size %}
<div class="grid">{{ flow(v) }}<div><p>{{ sample_size(v) }}</p>
<p>{{ v.row("grouping").text }}</p></div></div>
"""
