"""Gather all records and facts, and derive from them the files for DVC and for a paper."""

from roughdx.jobs.job import current_job
from roughdx.provenance.ledger import LEDGER, Ledger
from roughdx.provenance.records import write_json
from roughdx.provenance.summaries import headline_metrics, paper_files, plot_files

job = current_job()
ledger = Ledger.collect(list(job.inputs.values()), **job.params["run"])
job.published(LEDGER).write_text(ledger.text())
write_json(job.published("metrics.json"), headline_metrics(ledger))
for name, text in (plot_files(ledger) | paper_files(ledger)).items():
    job.published(name).write_text(text, encoding="utf-8")
