"""Read the external test set, and refuse it if it overlaps the study's cases."""

from roughdx.findings.external import external_account, external_classes, strange_table
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.tables.external import read_external
from roughdx.tables.spec import Data, External

with running() as job:
    external = read_external(Data(**job.section("data")), External(**job.section("external")))
    external.cases.save(job.out)
    tables = [external_account(job.study, external), external_classes(job.study, external.cases)]
    save_tables(job.out, [*tables, strange_table(job.study, external)])
