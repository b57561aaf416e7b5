"""Reduce the whole table, with the thesis's fitness and with parts of it."""

from roughdx.analyses.reducts.whole_table import whole_reduct_tables
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
selector = job.params["settings"].build(cases, "all")
save_tables(job.out, whole_reduct_tables(job.study, cases, selector))
