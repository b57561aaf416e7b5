"""Write a study's calculators, its charts, and its files for a journal."""

from roughdx.analyses.cohort.levels import common_levels
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts
from roughdx.provenance.records import UNDRAWN, write_json
from roughdx.report.documents import documents

job = current_job()
levels = common_levels(Cases.load(job.inputs["cases"]))
written = documents(
    Facts.load(job.each(job.study)), job.study, levels, job.folder.parents[1] / "pictures"
)
write_json(job.out / "documents.json", list(written))
for name, content in written.items():
    if content is not None:
        job.published(f"{job.study}/{name}").write_bytes(content)
if undrawn := [f"{job.study}/{name}" for name, content in written.items() if content is None]:
    write_json(job.out / UNDRAWN, [f"the figures of {job.study}/paper.docx", *undrawn])
