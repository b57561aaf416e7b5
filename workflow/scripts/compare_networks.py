"""Compare a study's networks with a baseline network."""

from roughdx.analyses.networks.facts import network_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables
from roughdx.provenance.records import read_json

job = current_job()
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
cases, baseline = Cases.load(job.inputs["cases"]), job.params["networks"].baseline
save_tables(job.out, network_tables(job.study, cases, baseline, predictions, notes))
