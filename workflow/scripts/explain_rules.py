"""Induce a rule network's rules from the whole table, for people to read."""

from roughdx.findings.rules import rule_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.recipes import build_model
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    estimator = build_model(job.name, job.params, cases, "all")
    save_tables(job.out, rule_tables(job.study, job.name, cases, estimator))
