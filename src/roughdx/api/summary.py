"""What a notebook shows for a study's results: the decision, its cautions and the comparison."""

from dataclasses import dataclass

from jinja2 import Template
from tabulate import tabulate

from roughdx.prediction.published import NOT_RECORDED
from roughdx.provenance.decision import Decision
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.summaries import verdicts
from roughdx.report.wording import WordedFacts

# The classes tell MathJax, which notebooks run on HTML, to leave users' dollar signs alone.
_HTML = """\
<div class="tex2jax_ignore mathjax_ignore" style="max-width: 56em">
<h3>{{ title }}</h3>
{% for line in warnings %}<p><strong>{{ line }}</strong></p>{% endfor %}
<p><strong>{{ verdict[0] }}</strong></p>
<ul>{% for line in verdict[1:] %}<li>{{ line }}</li>{% endfor %}</ul>
{% set style = "text-align: left; padding-right: 1.5em" %}
<table>
<thead><tr>{% for head in heads %}<th style="{{ style }}">{{ head }}</th>{% endfor %}</tr>
</thead>
{% for cells in rows %}
<tr>{% for cell in cells %}<td style="{{ style }}">{{ cell }}</td>{% endfor %}</tr>
{% endfor %}
</table>
<p>{{ footer }}</p>
</div>"""
_METRICS = ("brier", "auc")


@dataclass(frozen=True)
class Summary:
    """All of it is plain text."""

    title: str
    warnings: list[str]
    verdict: list[str]
    heads: list[str]
    rows: list[list[str]]
    footer: str

    @classmethod
    def of(cls, ledger: Ledger, study: str, changed: list[str], report: str) -> "Summary":
        about = ledger.facts.table(study, "about")
        scores = ledger.facts.table(study, "performance")
        metrics = [name for name in _METRICS if all(name in row for row in scores)]
        return cls(
            title=(about and about[0].get("title")) or study,
            warnings=[f"Changed since this run: {', '.join(changed)}"] if changed else [],
            verdict=_verdict(ledger, study),
            heads=["Model", *(scores[0][name].about["label"] for name in metrics)],
            rows=[[row["model"].value, *map(row.with_interval, metrics)] for row in scores],
            footer=f"Scores are cross-validated, with confidence intervals. The report is {report}",
        )

    def html(self) -> str:
        return Template(_HTML, autoescape=True).render(vars(self))

    def text(self) -> str:
        table = tabulate(self.rows, self.heads, disable_numparse=True)
        return "\n".join(
            [self.title, *self.warnings, "\n  ".join(self.verdict), "", table, "", self.footer]
        )


def _verdict(ledger: Ledger, study: str) -> list[str]:
    decision = Decision(ledger.facts, study)
    if decision.is_recorded:
        return [line.strip() for line in verdicts(WordedFacts(ledger.facts), [study])]
    choice = f"use {decision.recommended}" if decision.recommended else "none is recommended"
    return [f"{study}: {choice}.", NOT_RECORDED]
