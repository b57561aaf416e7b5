"""Read the external test set, and refuse it if it overlaps the study's cases."""

from roughdx.analyses.external import external_account, external_classes, strange_table
from roughdx.data.tables.external import read_external
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
external = read_external(job.params["reading"][0], job.params["external"])
external.cases.save(job.out)
tables = [external_account(job.study, external), external_classes(job.study, external.cases)]
save_tables(job.out, [*tables, strange_table(job.study, external)])
