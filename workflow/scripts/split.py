"""Draw the splits that all models share."""

from roughdx.evaluation.splits import cross_validation, holdouts
from roughdx.findings.account import design_table
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    splits = (
        cross_validation(cases, **job.params) if job.name == "cv" else holdouts(cases, **job.params)
    )
    splits.write_csv(job.out / "splits.csv")
    if job.name == "cv":
        splits.write_csv(job.published(f"{job.study}/splits.csv"))
    save_tables(job.out, [design_table(job.study, job.name, splits)])
