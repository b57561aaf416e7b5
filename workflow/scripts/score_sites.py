"""Score each model at the sites that were left out of its training."""

from roughdx.analyses.subgroups import site_tables
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.subgroups import load_subgroups
from roughdx.evaluation.predictions import Predictions
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import save_tables

job = current_job()
study, cases = job.study, Cases.load(job.inputs["cases"])
predictions = {model: Predictions.load(folder) for model, folder in job.each("model").items()}
(sites,) = load_subgroups(job.inputs["groups"])
save_tables(job.out, site_tables(study, sites, cases, predictions))
