"""Fit one model on every training split, and predict the rows held out. Then fit it on all."""

import json

from roughdx.evaluation.fitting import fit_all, fit_splits, notes_on
from roughdx.evaluation.splits import load_splits
from roughdx.provenance.job import running
from roughdx.provenance.records import MODELS, read_json
from roughdx.recipes import build_model
from roughdx.saved_model import SUFFIX, SavedModel
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    scheme, model = job.name.split(".")
    reducts = read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {}

    def build(split: str) -> object:
        return build_model(model, job.params, cases, split, reducts.get(split))

    predictions, notes = fit_splits(build, cases, load_splits(job.inputs["splits"], cases))
    predictions.save(job.out)
    (job.out / "notes.json").write_text(json.dumps(notes))
    if scheme == "cv":
        final = fit_all(build("all"), cases)
        (job.out / "final.json").write_text(json.dumps(notes_on(final)))
        path = job.published(f"{job.study}/{model}{SUFFIX}", MODELS)
        SavedModel.of(final, cases, job.order).save(path)
