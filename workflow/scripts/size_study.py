"""Set the study's size beside the least that its number of predictors needs."""

from roughdx.analyses.cohort.sample_size import sample_size_table
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
save_tables(job.out, [sample_size_table(job.study, cases, job.params["settings"])])
