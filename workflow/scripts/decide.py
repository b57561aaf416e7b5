"""State the study's decision: the model to use or none, its calls, and the cautions about it."""

from roughdx.analyses.decision.recommendation import decision_tables
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables

job = current_job()
save_tables(job.out, decision_tables(job.study, Facts.load(job.inputs)))
