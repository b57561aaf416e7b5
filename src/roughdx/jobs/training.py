"""Save what a training job produces: predictions, notes and the final model."""

import json

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import notes_on
from roughdx.evaluation.permutation_importance import LOSSES
from roughdx.jobs.job import Job
from roughdx.models.cross_validation import Trained
from roughdx.models.formula import FORMULA
from roughdx.models.model import Model
from roughdx.models.saved import SUFFIX
from roughdx.models.saving import formula_of, model_file
from roughdx.provenance.ledger import steps_of
from roughdx.provenance.records import MODELS, intact_lineage


def save_trained(job: Job, trained: Trained, model: Model, cases: Cases) -> None:
    trained.predictions.save(job.out)
    (job.out / "notes.json").write_text(json.dumps(trained.notes))
    if trained.final is None:
        return
    (job.out / LOSSES).write_text(json.dumps(trained.losses))
    (job.out / "final.json").write_text(json.dumps(notes_on(trained.final)))
    if formula := formula_of(trained.final, model, cases):
        (job.out / FORMULA).write_text(json.dumps(formula))
    if model.kind.is_saved:
        upstream = steps_of(intact_lineage([job.inputs["cases"]]))
        provenance = {"step": job.describe(), "upstream": upstream}
        path = job.published(f"{job.study}/{model.name}{SUFFIX}", MODELS)
        path.write_bytes(model_file(trained.final, model, cases, provenance, trained.predictions))
