"""Compare a study's networks with a baseline network."""

from roughdx.evaluation.predictions import Predictions
from roughdx.findings.networks import network_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.provenance.records import read_json

with running() as job:
    predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
    notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
    save_tables(job.out, network_tables(job.study, job.params["baseline"], predictions, notes))
