"""Compare each model with the study's reference."""

from roughdx.analyses.reference import gain_table
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
study, cases = job.study, Cases.load(job.inputs["cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
reference, primary, demand = (job.params[key] for key in ("reference", "primary", "demand"))
save_tables(job.out, [gain_table(study, cases, predictions, reference, primary, demand.miss_cost)])
