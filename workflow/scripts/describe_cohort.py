"""Describe the cases, as Table 1 of a paper does."""

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.cohort.table_one import table_one
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.external_sets import marked_for_set
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
external = Cases.load(job.inputs["external"]) if "external" in job.inputs else None
names = LevelNames(cases, job.params["show_levels"])
save_tables(job.out, marked_for_set(table_one(job.study, cases, external, names), job.external_set))
