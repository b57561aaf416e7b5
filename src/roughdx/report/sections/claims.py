"""What became of the published claims."""

from roughdx.provenance.facts import Fact, Row
from roughdx.report.view import View

TITLE = "Published claims"
PLACE = 100
NEEDS = "papers"
TEMPLATE = """
{% from "parts.html" import table %}
{% for paper in v.rows("papers") %}
<h4>{{ paper.title }}</h4>
<p class="note">{{ v.page.facts[v.study ~ ".published." ~ paper.paper.value ~ ".citation"] }}</p>
<table class="claims">
<thead><tr><th>Published</th><th>Measured</th><th>Verdict</th><th>Reproduced if</th></tr></thead>
{% for claim in v.rows("claims", paper=paper.paper.value) %}
<tr><th>{{ claim.statement }}</th>
<td>{{ claim.measured }}
{% if evidence(v, claim) %}<a href="#{{ v.study }}-{{ evidence(v, claim) }}">See the results.</a>
{% endif %}{% if evidence(v, claim) != "claimed" and scores(v, [claim]) %}
<a href="#{{ v.study }}-claimed">See the cross-validated figures.</a>{% endif %}</td>
<td><span class="verdict {{ claim.verdict.value | replace(' ', '-') }}">{{ claim.verdict }}</span>
</td><td class="rule">{{ claim.rule }}</td></tr>
{% endfor %}
</table>
{% endfor %}
{% set quoted = scores(v, v.rows("claims")) %}
{% if quoted %}
<div id="{{ v.study }}-claimed"><h4>The cross-validated figures behind these claims</h4>
{{ table(quoted | map(attribute="row") | unique(attribute="id") | list,
         ["model"] + quoted | map(attribute="column") | unique | list) }}</div>
{% endif %}
"""
# The section that shows each table whose name starts so. An experiment goes before the comparison.
_SHOWN_IN = {
    "holdout": "holdout",
    "learning": "learning",
    "ranking": "ranking",
    "trainer": "trainers",
    "ga_": "loss_curve",
    "networks": "networks",
    "against_baseline": "networks",
    "reduct_sizes": "whole_reduct",
    "whole_reduct": "whole_reduct",
    "performance": "claimed",
}


def evidence(view: View, claim: Row) -> str | None:
    used = [view.page.facts[id].row.table["name"] for id in claim.saved.get("uses", ())]
    found = (
        one for start, one in _SHOWN_IN.items() if any(name.startswith(start) for name in used)
    )
    return next(found, None)


def scores(view: View, claims: list[Row]) -> list[Fact]:
    """The cross-validated metrics that these claims rest on, without the ends of intervals."""
    used = (view.page.facts[id] for claim in claims for id in claim.saved.get("uses", ()))
    return [
        fact
        for fact in used
        if fact.row.table["name"] == "performance" and not fact.column.endswith(("_low", "_high"))
    ]
