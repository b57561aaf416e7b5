"""Write each study's calculators, and its files for a journal."""

from pathlib import Path

from roughdx.analyses.cohort.levels import common_levels
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import write_json
from roughdx.report.documents import documents

job = current_job()
ledger = Ledger.load(Path(job.files["facts"][0]))
written = {
    f"{study}/{name}": content
    for study, folder in job.each("cases").items()
    for name, content in documents(ledger, study, common_levels(Cases.load(folder))).items()
}
write_json(job.out / "documents.json", list(written))
for name, content in written.items():
    job.published(name).write_bytes(content)
