"""The cases, by outcome and beside the external ones."""

from roughdx.report.sections.importance import LEVELS, numbered
from roughdx.report.table_one import heads, lines

__all__ = ["LEVELS", "heads", "lines", "numbered"]
TITLE = "Characteristics"
PLACE = 3
NEEDS = "cohort"
TEMPLATE = """
{% from "cases.html" import table_one, table_one_note %}
<details{{ " open" if not v.rows("cohort_differences")[12:] }}>
<summary>Each attribute, by outcome</summary>
{{ table_one(heads(v), lines(v, 60)) }}
<p class="note">{{ table_one_note(v) }}
{% if v.rows("cohort_differences")[60:] %}The table is wide, so these are its first attributes.
{% endif %}The whole is in {{ v.file("table1.csv") }}.
{% if numbered(v.rows("cohort")) %}{{ LEVELS }}{% endif %}</p>
</details>
"""
