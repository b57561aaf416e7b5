"""Score each model on the external test set."""

from roughdx.evaluation.predictions import Predictions
from roughdx.findings.calibration import calibration_tables
from roughdx.findings.exports import named_predictions
from roughdx.findings.external import external_tables
from roughdx.findings.usefulness import decision_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.tables.cases import Cases

with running() as job:
    study, cases = job.study, Cases.load(job.inputs["external"])
    predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
    tables = [
        *external_tables(study, cases, predictions, job.params["seed"]),
        *calibration_tables(study, cases.classes, predictions, external=True),
        *decision_tables(study, cases.classes, predictions, external=True),
    ]
    save_tables(job.out, tables)
    export = job.published(f"{study}/external_predictions.csv")
    named_predictions(cases.classes, predictions).write_csv(export)
