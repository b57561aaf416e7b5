"""Set the study's size beside the least that its number of predictors needs."""

from roughdx.analyses.cohort.sample_size import sample_size_table
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables

job = current_job()
leader = Facts.load({"scores": job.inputs["scores"]})[f"{job.study}.leader.model"].value
cases, made = Cases.load(job.inputs["cases"]), Predictions.load(job.each("model")[leader])
save_tables(job.out, [sample_size_table(job.study, cases, leader, made, job.params["expected"])])
