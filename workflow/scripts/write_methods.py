"""Describe the study's methods, from the records of the steps that ran."""

from roughdx.analyses.methods_text import RunSummary, methods_table
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.records import RECORD, read_json

job = current_job()
params = {role: read_json(folder / RECORD)["params"] for role, folder in job.inputs.items()}
finals = {model: read_json(folder / "final.json") for model, folder in job.each("model").items()}
facts, predictors = (
    Facts.load(job.inputs),
    read_json(job.inputs["cases"] / "names.json")["features"],
)
run = RunSummary(job.study, params, facts, finals, job.params["libraries"], job.params, predictors)
save_tables(job.out, [methods_table(run)])
