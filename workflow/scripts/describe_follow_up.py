"""State what a study with follow-up predicts, its overall risk and its median follow-up."""

from roughdx.analyses.follow_up.summary import follow_up_table
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.external_sets import marked_for_set
from roughdx.provenance.facts import save_tables

job = current_job()
tables = [
    follow_up_table(job.study, Cases.load(folder), job.params["label"], role == "external")
    for role, folder in job.inputs.items()
]
save_tables(job.out, marked_for_set(tables, job.external_set))
