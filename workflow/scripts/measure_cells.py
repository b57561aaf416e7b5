"""Measure a folder of cell images, and account for every one."""

from pathlib import Path

from roughdx.analyses.cohort.account import account_tables
from roughdx.analyses.cohort.images import image_table
from roughdx.data.cells.survey import survey
from roughdx.data.tables.images import SURVEY, image_cases
from roughdx.data.tables.spreadsheet import inert
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
spec, listing = job.params["reading"][0], job.published(f"{job.study}/images.csv")
measured = survey(Path(spec.path), listing.parent, spec.masks)
for image, fault in measured.drop_nulls("fault")["image", "fault"].rows():
    print(f"Not measured: {image}: {fault}")
measured.write_parquet(job.out / SURVEY)
inert(measured).write_csv(listing)
cases, account = image_cases(measured, spec)
cases.save(job.out)
account.flags.write_csv(job.out / "account.csv")
tables = [*account_tables(job.study, cases, account), image_table(job.study, measured)]
save_tables(job.out, tables)
