"""Read a study's table, and account for every record."""

from roughdx.findings.account import account_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.tables.clean import clean
from roughdx.tables.spec import Data, External

with running() as job:
    marks = job.section("external")
    cases, account = clean(Data(**job.section("data")), External(**marks) if marks else None)
    cases.save(job.out)
    account.flags.write_csv(job.out / "account.csv")
    save_tables(job.out, account_tables(job.study, cases, account))
