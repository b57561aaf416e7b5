"""Render the report from the facts."""

from pathlib import Path

from roughdx.jobs.job import current_job
from roughdx.provenance.ledger import Ledger
from roughdx.report.page import render

job = current_job()
ledger = Ledger.load(Path(job.files["facts"][0]))
vega = (job.inputs["scripts"] / "vega.js").read_bytes().decode()
job.published("report.html").write_text(render(ledger, vega), encoding="utf-8")
