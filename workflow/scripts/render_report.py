"""Render the report from the facts."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.report.page import render

with running() as job:
    ledger = Ledger.load(job.inputs["facts"] / "publish" / LEDGER)
    vega = (job.inputs["scripts"] / "vega.js").read_bytes().decode()
    job.published("report.html").write_text(render(ledger, vega), encoding="utf-8")
