"""Fit one model on every training split, and predict the rows held out. Then fit it on all."""

import json
from itertools import chain

from roughdx.evaluation.fitting import fit_split, notes_on, predict_splits
from roughdx.evaluation.splits import Splits, whole
from roughdx.provenance.job import running
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import MODELS, read_json
from roughdx.provenance.workers import in_parallel
from roughdx.recipes import build_model
from roughdx.saved_model import SUFFIX, SavedModel
from roughdx.tables.cases import Cases

with running() as job:
    cases, (scheme, model) = Cases.load(job.inputs["cases"]), job.name.split(".")
    reducts = read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {}
    splits, last = Splits.load(job.inputs["splits"], cases), [whole(cases)] * (scheme == "cv")
    tasks = (
        (build_model(model, job.params, cases, split.name, reducts.get(split.name)), cases, split)
        for split in chain(splits, last)
    )
    fitted = job.counting(in_parallel(fit_split, tasks, job.threads), len(splits) + len(last))
    predictions, notes = predict_splits(fitted, cases, splits)
    predictions.save(job.out)
    (job.out / "notes.json").write_text(json.dumps(notes))
    for final in fitted:
        (job.out / "final.json").write_text(json.dumps(notes_on(final)))
        path = job.published(f"{job.study}/{model}{SUFFIX}", MODELS)
        upstream = Ledger.collect([job.inputs["cases"]]).steps
        SavedModel.of(final, cases, job.order, upstream).save(path)
