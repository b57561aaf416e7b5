"""Fit one model on every training split, and test it on the rows held out. Then fit it on all."""

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.splits import Splits
from roughdx.jobs.job import current_job
from roughdx.jobs.training import save_trained
from roughdx.models.cross_validation import cross_validate
from roughdx.provenance.records import read_json

job = current_job()
cases, training = Cases.load(job.inputs["cases"]), job.params["settings"]
reducts, inner_reducts = (
    read_json(job.inputs[name] / "reducts.json") if name in job.inputs else {}
    for name in ("reducts", "inner_reducts")
)
splits, is_final = Splits.load(job.inputs["splits"], cases), job.wildcards["scheme"] == "cv"
trained = cross_validate(training, cases, splits, reducts, is_final, job.in_parallel, inner_reducts)
save_trained(job, trained, training.model, cases)
