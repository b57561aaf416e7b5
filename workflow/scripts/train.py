"""Fit one model on every training split, and predict the rows held out. Then fit it on all."""

import json
from itertools import chain

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fit_split, notes_on, predict_splits
from roughdx.evaluation.splits import Splits, whole
from roughdx.jobs.job import current_job
from roughdx.jobs.workers import in_parallel
from roughdx.models.saved import SUFFIX
from roughdx.models.saving import model_file
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import MODELS, read_json

job = current_job()
cases, training = Cases.load(job.inputs["cases"]), job.params["settings"]
model, scheme = training.model, job.wildcards["scheme"]
reducts = read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {}
splits, last = Splits.load(job.inputs["splits"], cases), [whole(cases)] * (scheme == "cv")
tasks = (
    (training.build(cases, split.name, reducts.get(split.name)), cases, split)
    for split in chain(splits, last)
)
fitted = job.counting(in_parallel(fit_split, tasks, job.threads), len(splits) + len(last))
predictions, notes = predict_splits(fitted, cases, splits)
predictions.save(job.out)
(job.out / "notes.json").write_text(json.dumps(notes))
for final in fitted:
    (job.out / "final.json").write_text(json.dumps(notes_on(final)))
    if model.kind.is_saved:
        path = job.published(f"{job.study}/{model.name}{SUFFIX}", MODELS)
        upstream = Ledger.collect([job.inputs["cases"]]).steps
        path.write_bytes(
            model_file(final, model, cases, {"step": job.describe(), "upstream": upstream})
        )
