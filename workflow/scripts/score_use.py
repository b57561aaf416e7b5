"""How the models would serve in practice: choices, thresholds, calibration and net benefit."""

from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Splits
from roughdx.findings.calibration import calibration_tables
from roughdx.findings.choices import choice_table
from roughdx.findings.thresholds import demand_table, predictive_table, threshold_table
from roughdx.findings.usefulness import decision_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.provenance.records import read_json
from roughdx.tables.cases import Cases

with running() as job:
    study, cases, trained = job.study, Cases.load(job.inputs["cases"]), job.each("model")
    predictions = {model: Predictions.load(folder) for model, folder in trained.items()}
    notes = {model: read_json(folder / "notes.json") for model, folder in trained.items()}
    finals = {model: read_json(folder / "final.json") for model, folder in trained.items()}
    tables = [
        choice_table(study, notes, finals),
        demand_table(study, job.params, Splits.load(job.inputs["splits"], cases)),
        threshold_table(study, cases, predictions, finals, job.params),
        predictive_table(study, cases, predictions, job.params.get("prevalence")),
        *calibration_tables(study, cases.classes, predictions),
        *decision_tables(study, cases.classes, predictions),
    ]
    save_tables(job.out, tables)
