"""Read the external test set, and refuse it if it overlaps the study's cases."""

from roughdx.analyses.external import external_account, external_classes, strange_table
from roughdx.data.tables.external import read_external
from roughdx.jobs.job import current_job
from roughdx.provenance.external_sets import marked_for_set
from roughdx.provenance.facts import save_tables

job = current_job()
(data, held), settings = job.params["reading"], job.params["external"]
external = read_external(data, settings, held)
external.cases.save(job.out)
tables = [
    external_account(job.study, external, job.external_set, settings.start),
    external_classes(job.study, external.cases),
    strange_table(job.study, external),
]
save_tables(job.out, marked_for_set(tables, job.external_set))
