"""How the models would serve in practice: choices, thresholds, calibration and net benefit."""

from roughdx.analyses.clinical_use.calibration import calibration_tables
from roughdx.analyses.clinical_use.calls import calls_table
from roughdx.analyses.clinical_use.choices import choice_table
from roughdx.analyses.clinical_use.decisions import decision_tables
from roughdx.analyses.clinical_use.thresholds import (
    demand_table,
    predictive_table,
    threshold_tables,
)
from roughdx.analyses.follow_up.risk_groups import risk_group_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables
from roughdx.provenance.records import read_json

job = current_job()
study, cases, trained = job.study, Cases.load(job.inputs["cases"]), job.each("model")
predictions = {model: Predictions.load(folder) for model, folder in trained.items()}
notes = {model: read_json(folder / "notes.json") for model, folder in trained.items()}
finals = {model: read_json(folder / "final.json") for model, folder in trained.items()}
demand, prevalence = job.params["demand"], job.params["prevalence"]
outcome = outcome_of(cases)
tables = [
    choice_table(study, notes, finals),
    demand_table(study, demand, prevalence, Splits.load(job.inputs["splits"], cases)),
    *threshold_tables(study, cases, predictions, finals, demand),
    calls_table(study, outcome, predictions, finals),
    predictive_table(study, cases, predictions, prevalence),
    *calibration_tables(study, cases, predictions),
    *risk_group_tables(study, cases, predictions),
    *decision_tables(study, outcome, predictions),
]
save_tables(job.out, tables)
