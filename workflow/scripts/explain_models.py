"""What each model relies on, how the chosen ones respond, and the formulas of the simple ones."""

from roughdx.analyses.explain.explanation import FinalModel, explanation_tables
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import load_estimates
from roughdx.jobs.job import current_job
from roughdx.provenance.facts import Facts, save_tables

job = current_job()
study, cases, scores = job.study, Cases.load(job.inputs["cases"]), job.inputs["scores"]
models = {
    name: FinalModel(study, job.params["trainings"][name], folder)
    for name, folder in job.each("model").items()
}
(choice,) = Facts.load({"scores": scores}).table(study, "leader")
settings = job.params["primary"], job.params["show_levels"]
save_tables(
    job.out, explanation_tables(study, cases, models, choice, load_estimates(scores), *settings)
)
