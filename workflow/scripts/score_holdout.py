"""Score the hold-out splits."""

from roughdx.evaluation.predictions import Predictions
from roughdx.findings.holdout import holdout_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
    save_tables(job.out, holdout_tables(job.study, cases.classes, predictions))
