"""Fit one model on every training split, and test it on the rows held out. Then fit it on all."""

import json

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import notes_on
from roughdx.evaluation.permutation_importance import LOSSES, PermutationImportance
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Splits, whole
from roughdx.jobs.job import current_job
from roughdx.jobs.workers import in_parallel
from roughdx.models.formula import FORMULA
from roughdx.models.saved import SUFFIX
from roughdx.models.saving import formula_of, model_file
from roughdx.models.trial import trial
from roughdx.provenance.ledger import Ledger
from roughdx.provenance.records import MODELS, read_json

job = current_job()
cases, training = Cases.load(job.inputs["cases"]), job.params["settings"]
model, is_cv = training.model, job.wildcards["scheme"] == "cv"
reducts = read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {}
splits = Splits.load(job.inputs["splits"], cases)
permutations = (
    PermutationImportance.of(cases, training.seed, model.ranges(cases)) if is_cv else None
)
tasks = (
    (training.build(cases, split.name, reducts.get(split.name)), cases, split, permutations)
    for part in (splits, [whole(cases)] * is_cv)
    for split in part
)
trials = list(job.counting(in_parallel(trial, tasks, job.threads), len(splits) + is_cv))
final = trials.pop().fitted if is_cv else None
Predictions(pl.concat(one.lines for one in trials)).save(job.out)
(job.out / "notes.json").write_text(json.dumps([one.notes for one in trials]))
if permutations and final:
    losses = permutations.gathered([one.losses for one in trials], trials[-1].lines["repeat"][0])
    (job.out / LOSSES).write_text(json.dumps(losses))
    (job.out / "final.json").write_text(json.dumps(notes_on(final)))
    if model.kind.formula:
        (job.out / FORMULA).write_text(json.dumps(formula_of(final, model, cases)))
    if model.kind.is_saved:
        path = job.published(f"{job.study}/{model.name}{SUFFIX}", MODELS)
        upstream = Ledger.collect([job.inputs["cases"]]).steps
        path.write_bytes(
            model_file(final, model, cases, {"step": job.describe(), "upstream": upstream})
        )
