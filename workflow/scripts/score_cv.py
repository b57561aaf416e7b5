"""Score and compare the cross-validated predictions of a study's models."""

from roughdx.analyses.comparison.choice import choice_tables
from roughdx.analyses.comparison.curves import curve_tables, risk_table
from roughdx.analyses.comparison.exports import named_predictions
from roughdx.analyses.comparison.fold_scores import fold_tables
from roughdx.analyses.comparison.performance import class_tables, performance_table
from roughdx.analyses.comparison.training import training_tables
from roughdx.analyses.reducts.selection import selection_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import estimates, save_estimates
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.thresholds import by_likeliest_class
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.records import read_json

job = current_job()
study, cases = job.study, Cases.load(job.inputs["cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
estimated = {
    model: estimates(by_likeliest_class(made), cases) for model, made in predictions.items()
}
models, primary = job.params["models"], job.params["primary"]
gains = Facts.load(job.each("gains")).table(study, "gains")
tables = [
    performance_table(study, cases.classes, predictions, estimated, primary),
    *choice_tables(study, estimated, primary, models, len(cases.features), gains),
    *fold_tables(study, estimated, cases),
    *class_tables(study, cases.classes, predictions),
    *curve_tables(study, predictions),
    risk_table(study, cases.classes, predictions),
    *training_tables(study, notes, estimated, models),
]
if "reducts" in job.inputs:
    reducts = read_json(job.inputs["reducts"] / "reducts.json")
    tables += selection_tables(study, cases.features, list(reducts.values()))
save_tables(job.out, tables)
save_estimates(job.out, estimated)
named_predictions(cases.classes, predictions).write_csv(job.published(f"{study}/predictions.csv"))
