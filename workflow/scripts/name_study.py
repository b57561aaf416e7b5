"""State the study's title and its outcome."""

from roughdx.analyses.cohort.account import about_table
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
save_tables(job.out, [about_table(job.study, *job.params["settings"])])
