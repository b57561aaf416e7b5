"""Score the cross-validated predictions within each subgroup."""

from roughdx.analyses.subgroups import size_table, subgroup_table
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import load_subgroups
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
study, cases = job.study, Cases.load(job.inputs["cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
columns = load_subgroups(job.inputs["groups"])
sizes = size_table(study, "subgroup", columns, cases, [groups.scored(cases) for groups in columns])
save_tables(job.out, [sizes, subgroup_table(study, columns, cases, predictions)])
