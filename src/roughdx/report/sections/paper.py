"""What a paper needs."""

TITLE = "Methods, draft and bundle"
PLACE = 200
NEEDS = "methods"
TEMPLATE = """
<p>For a journal there is a draft, {{ v.file("paper.docx") }}, with {{ v.file("table1.csv") }},
{{ v.file("comparison.csv") }} and {{ v.file("methods.txt") }}. Each chart is in the folder charts
beside them. For an auditor, <code>roughdx bundle audit.zip</code> packs the run into one file.</p>
<details><summary>The methods, as one paragraph</summary>
<p class="methods">{% for row in v.rows("methods") %}{{ row.text }} {% endfor %}</p></details>
"""
