"""Describe the study's methods, from the records of the steps that ran."""

from roughdx.analyses.methods_text import RunSummary, methods_table
from roughdx.data.tables.cases import Cases
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.records import RECORD, read_json

job = current_job()
params = {role: read_json(folder / RECORD)["params"] for role, folder in job.inputs.items()}
finals = {model: read_json(folder / "final.json") for model, folder in job.each("model").items()}
facts, cases = Facts.load(job.inputs), Cases.load(job.inputs["cases"])
run = RunSummary(
    job.study,
    params,
    facts,
    finals,
    job.params["libraries"],
    job.params,
    list(cases.features),
    len(cases.categorical),
)
save_tables(job.out, [methods_table(run)])
