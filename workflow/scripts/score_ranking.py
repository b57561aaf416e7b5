"""Compare the rankings of principal components."""

from roughdx.evaluation.calls import load_calls
from roughdx.findings.ranking import order_table, procedure_tables
from roughdx.provenance.facts import save_tables
from roughdx.provenance.job import running
from roughdx.provenance.records import read_json
from roughdx.tables.cases import Cases

with running() as job:
    calls = {model: load_calls(folder) for model, folder in job.each("model").items()}
    notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
    cases = Cases.load(job.inputs["cases"])
    order = order_table(job.study, cases, job.params["rankings"])
    save_tables(job.out, [order, *procedure_tables(job.study, cases, calls, notes)])
