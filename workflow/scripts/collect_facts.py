"""Gather all records and facts, and derive from them the files that DVC compares."""

from roughdx.provenance.job import running
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.provenance.records import write_json

with running() as job:
    ledger = Ledger.collect(list(job.inputs.values()))
    job.published(LEDGER).write_text(ledger.text())
    write_json(job.published("metrics.json"), ledger.metrics())
    for name, text in ledger.plots().items():
        job.published(name).write_text(text)
