"""Describe the study's methods, from the records of the steps that ran."""

from roughdx.findings.methods import Ran, methods_table
from roughdx.provenance.facts import Facts, save_tables
from roughdx.provenance.job import running
from roughdx.provenance.records import RECORD, read_json

with running() as job:
    params = {role: read_json(folder / RECORD)["params"] for role, folder in job.inputs.items()}
    finals = {
        model: read_json(folder / "final.json") for model, folder in job.each("model").items()
    }
    ran = Ran(job.study, params, Facts.load(job.inputs), finals, job.order["libraries"])
    save_tables(job.out, [methods_table(ran)])
