"""Gather all records and facts, and derive from them the files for DVC and for a paper."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.provenance.paper import paper_files
from roughdx.provenance.records import write_json

with running() as job:
    ledger = Ledger.collect(list(job.inputs.values()))
    job.published(LEDGER).write_text(ledger.text())
    write_json(job.published("metrics.json"), ledger.metrics())
    for name, text in (ledger.plots() | paper_files(ledger)).items():
        job.published(name).write_text(text, encoding="utf-8")
