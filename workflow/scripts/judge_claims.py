"""Set the papers' claims beside what a study measured."""

from roughdx.evaluation.metrics import load_estimates
from roughdx.findings.claims import claim_tables
from roughdx.findings.claims.judging import Evidence
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.job import running

with running() as job:
    estimated = load_estimates(job.inputs["score_cv/all"])
    evidence = Evidence(job.study, Facts.load(job.inputs), estimated)
    save_tables(job.out, claim_tables(job.params["claims"], evidence))
