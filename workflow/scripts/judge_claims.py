"""Set the papers' claims beside what a study measured."""

from roughdx.analyses.claims.facts import claim_tables
from roughdx.analyses.claims.judging import Evidence
from roughdx.evaluation.estimates import load_estimates
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables

job = current_job()
estimated = load_estimates(job.inputs[f"{job.study}/score_cv/all"])
evidence = Evidence(job.study, Facts.load(job.inputs), estimated)
save_tables(job.out, claim_tables(job.params["claims"], evidence))
