"""Score the cross-validated predictions of one model."""

from roughdx.analyses.comparison.scores import score_model
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import save_estimates
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables
from roughdx.provenance.records import read_json

job = current_job()
((model, folder),) = job.each("model").items()
cases, notes = Cases.load(job.inputs["cases"]), read_json(folder / "notes.json")
tables, estimated = score_model(job.study, model, cases, Predictions.load(folder), notes)
save_tables(job.out, tables)
save_estimates(job.out, estimated)
