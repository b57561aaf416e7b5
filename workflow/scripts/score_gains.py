"""Compare each model with the study's reference, in cross-validation or on the external set."""

from roughdx.analyses.reference import gain_table, missing_reference
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.external_sets import marked_for_set
from roughdx.provenance.facts import save_tables

job = current_job()
external = "external" in job.inputs
study, cases = job.study, Cases.load(job.inputs["external" if external else "cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
reference, primary, demand = (job.params[key] for key in ("reference", "primary", "demand"))
tables = [
    gain_table(study, cases, predictions, reference, primary, demand.miss_cost, external),
    missing_reference(study, cases, job.params["models"][reference], external),
]
save_tables(job.out, marked_for_set(tables, job.external_set))
