"""What became of every record."""

TITLE = "Every record and column"
PLACE = 5
NEEDS = "account"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import table %}
<div class="grid">
<table>
{% for fact in v.row("account").facts() %}
<tr><th>{{ fact.about.label }}</th><td>{{ fact }}</td></tr>
{% endfor %}
</table>
<div>
<table>
<thead><tr><th>Class</th><th>Cases</th></tr></thead>
{% for row in v.rows("classes") %}
<tr><th>{{ row.name }}{% if "role" in row %} ({{ row.role }}){% endif %}</th>
<td>{{ row.cases }}</td></tr>
{% endfor %}
</table>
{% if v.rows("images") %}
{{ table(v.rows("images"), ("outcome", "images")) }}
<p class="note">Beside this report, in the folder {{ v.study | name }}, images.csv lists every image
with its row and any fault, and the contact sheets show the outlines.</p>
{% endif %}
{% if v.rows("gaps") %}
<table>
<thead><tr><th>Attribute</th><th>Missing cells</th></tr></thead>
{% for row in v.rows("gaps") %}<tr><th>{{ row.name }}</th><td>{{ row.missing }}</td></tr>
{% endfor %}
</table>
{% endif %}
</div>
</div>
{% if v.rows("remarks") %}
{{ table(v.rows("remarks"),
         ("name", "role", "reason", "unit", "censored", "coded", "odd_zeros", "outliers",
          "gaps", "suspect", "warning")) }}
{% set doubted = v.rows("remarks") | selectattr("odd_zeros", "defined") | list %}
{% if doubted or v.rows("remarks") | selectattr("outliers", "defined") | list %}
<p class="note">Doubtful zeros and wild outliers were used as they are. <code>roughdx inspect</code>
shows each column's range and the rows of its outliers, and <code>data.missing</code> can mark a
value of one column as missing.</p>
{% endif %}
{% endif %}
"""
