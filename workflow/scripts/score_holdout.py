"""Score the hold-out splits."""

from roughdx.analyses.holdout.facts import holdout_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
cases = Cases.load(job.inputs["cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
save_tables(job.out, holdout_tables(job.study, outcome_of(cases), predictions))
