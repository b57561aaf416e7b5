"""Induce a rule network's rules from the whole table, for people to read."""

from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.rules.facts import rule_tables
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
estimator = job.params["settings"].build(cases, "all")
names = LevelNames(cases, job.params["show_levels"])
save_tables(job.out, rule_tables(job.study, job.wildcards["model"], cases, estimator, names))
