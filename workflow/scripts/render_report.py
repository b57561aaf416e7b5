"""Render the report from the facts."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.provenance.records import read_json
from roughdx.report.page import render

with running() as job:
    ledger = Ledger.parse(read_json(job.inputs["facts"] / "publish" / LEDGER), LEDGER)
    job.published("report.html").write_text(render(ledger), encoding="utf-8")
