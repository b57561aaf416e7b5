"""Read a study's table, and account for every record."""

from roughdx.analyses.cohort.account import account_tables
from roughdx.data.tables.clean import clean
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases, account = clean(*job.params["reading"])
cases.save(job.out)
account.flags.write_csv(job.out / "account.csv")
save_tables(job.out, account_tables(job.study, cases, account))
