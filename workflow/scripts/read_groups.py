"""Read each case's subgroups or site from the raw table."""

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import read_subgroups, save_subgroups
from roughdx.jobs.job import current_job

job = current_job()
(data, columns), cases = job.params["settings"], Cases.load(job.inputs["cases"])
save_subgroups(job.out, read_subgroups(data, columns, cases, job.wildcards["setting"]))
