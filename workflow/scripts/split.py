"""Draw the splits that all models share."""

from roughdx.analyses.cohort.account import design_table
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import load_subgroups
from roughdx.evaluation.splits import by_site, draw
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
if (scheme := job.wildcards["scheme"]) == "site":
    splits, tables = by_site(cases, *load_subgroups(job.inputs["groups"])), []
else:
    splits = draw(cases, job.params["design"])
    tables = [design_table(job.study, scheme, splits)]
splits.write_csv(job.out / "splits.csv")
if scheme == "cv":
    splits.write_csv(job.published(f"{job.study}/splits.csv"))
save_tables(job.out, tables)
