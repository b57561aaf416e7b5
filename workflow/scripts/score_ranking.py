"""Compare the rankings of principal components."""

from roughdx.analyses.ranking.facts import order_table, procedure_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.predicted_classes import load_classes
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables
from roughdx.provenance.records import read_json

job = current_job()
calls = {model: load_classes(folder) for model, folder in job.each("model").items()}
notes = {model: read_json(folder / "notes.json") for model, folder in job.each("model").items()}
cases = Cases.load(job.inputs["cases"])
order = order_table(job.study, cases, job.params["ranking"].rankings)
save_tables(job.out, [order, *procedure_tables(job.study, cases, calls, notes)])
