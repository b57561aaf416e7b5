"""Reduce the whole table, with the thesis's fitness and with parts of it."""

from roughdx.findings.whole_reduct import whole_reduct_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.recipes import build_selector
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    selector = build_selector(job.params, cases.categorical, "all")
    save_tables(job.out, whole_reduct_tables(job.study, cases, selector))
