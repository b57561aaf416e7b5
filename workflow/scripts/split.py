"""Draw the splits that all models share."""

from roughdx.analyses.cohort.account import design_table
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.splits import draw
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
scheme, splits = job.wildcards["scheme"], draw(cases, job.params["design"])
splits.write_csv(job.out / "splits.csv")
if scheme == "cv":
    splits.write_csv(job.published(f"{job.study}/splits.csv"))
save_tables(job.out, [design_table(job.study, scheme, splits)])
