"""What a paper needs."""

TITLE = "For the paper"
PLACE = 160
NEEDS = "methods"
TEMPLATE = """
<p class="methods">{% for row in v.rows("methods") %}{{ row.text }} {% endfor %}</p>
<p class="note">Beside this report, the folder {{ v.study | name }} has this paragraph as
methods.txt, the comparison as comparison.csv, and each chart under charts.</p>
"""
