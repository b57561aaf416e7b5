"""Score each model on the external test set."""

import json

from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.analyses.clinical_use.calls import calls_table
from roughdx.analyses.clinical_use.decisions import decision_tables
from roughdx.analyses.clinical_use.recalibration import recalibration_table
from roughdx.analyses.comparison.exports import named_predictions
from roughdx.analyses.external import external_tables, no_risk_table
from roughdx.analyses.follow_up.risk_groups import risk_group_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.external_sets import marked_for_set, predictions_name
from roughdx.provenance.facts import save_tables

job = current_job()
study, cases = job.study, Cases.load(job.inputs["external"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
lacking = {
    model: json.loads((folder / "lacking.json").read_text())
    for model, folder in job.each("model").items()
}
outcome = outcome_of(cases)
tables = [
    *external_tables(study, cases, predictions),
    no_risk_table(study, cases, lacking),
    calls_table(study, outcome, predictions),
    *calibration_tables(study, cases, predictions, external=True),
    recalibration_table(study, cases, predictions, job.params["seed"]),
    *risk_group_tables(study, cases, predictions, external=True),
    *decision_tables(study, outcome, predictions, external=True),
]
save_tables(job.out, marked_for_set(tables, job.external_set))
export = job.published(f"{study}/{predictions_name(job.external_set)}.csv")
named_predictions(cases.classes, predictions).write_csv(export)
