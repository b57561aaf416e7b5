"""Compare a study's networks with a baseline network."""

from roughdx.evaluation.predictions import Predictions
from roughdx.findings.networks import network_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.provenance.records import read_json
from roughdx.tables.cases import Cases

with running() as job:
    predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
    notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
    cases, baseline = Cases.load(job.inputs["cases"]), job.params["baseline"]
    save_tables(job.out, network_tables(job.study, cases, baseline, predictions, notes))
