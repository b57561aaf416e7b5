"""Render the report and its figures from the facts."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.report.figures import figures
from roughdx.report.page import render
from roughdx.report.view import Page

with running() as job:
    ledger = Ledger.load(job.inputs["facts"] / "publish" / LEDGER)
    page = Page(ledger.facts)
    job.published("report.html").write_text(render(ledger, page), encoding="utf-8")
    for name, svg in figures(page).items():
        job.published(name).write_text(svg, encoding="utf-8")
