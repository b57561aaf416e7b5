"""Table 1, and what the study is about."""

from roughdx.analyses.cohort.account import about_table
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.cohort.table_one import table_one
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases, (title, label, shown) = Cases.load(job.inputs["cases"]), job.params["settings"]
external = Cases.load(job.inputs["external"]) if "external" in job.inputs else None
tables = table_one(job.study, cases, external, LevelNames(cases, shown))
save_tables(job.out, [about_table(job.study, title, label), *tables])
