"""State the labels, units, levels and possible ranges that a study's dictionary gives."""

from roughdx.analyses.dictionary import dictionary_tables
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.described import described_columns
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
(data, path), cases = job.params["settings"], Cases.load(job.inputs["cases"])
entries = described_columns(data, path, cases)
save_tables(job.out, dictionary_tables(job.study, entries, data.label, job.params["show_levels"]))
