"""Compare the cross-validated scores of a study's models."""

from roughdx.analyses.comparison.exports import named_predictions
from roughdx.analyses.comparison.results import ComparedResults, comparison_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import load_estimates, save_estimates
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.records import read_json

job = current_job()
cases, fits = Cases.load(job.inputs["cases"]), job.each("fit")
results = ComparedResults(
    estimates={model: load_estimates(path)[model] for model, path in job.each("model").items()},
    notes={model: read_json(path / "notes.json") for model, path in fits.items()},
    gains=Facts.load(job.each("gains")).table(job.study, "gains"),
    calibration=Facts.load(job.each("clinical_use")).table(job.study, "calibration"),
    reducts=read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {},
)
save_tables(job.out, comparison_tables(job.study, cases, results, **job.params))
save_estimates(job.out, results.estimates)
predictions = {model: Predictions.load(path) for model, path in fits.items()}
export = job.published(f"{job.study}/predictions.csv")
named_predictions(cases.classes, predictions).write_csv(export)
