"""Fit one model on every training split, and predict the rows held out."""

import json

from roughdx.evaluation.fitting import fit_splits
from roughdx.evaluation.splits import Split, load_splits
from roughdx.provenance.job import running
from roughdx.provenance.records import read_json
from roughdx.recipes import build_model
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["cases"])
    model = job.name.partition(".")[2]
    reducts = read_json(job.inputs["reducts"] / "reducts.json") if "reducts" in job.inputs else {}

    def build(split: Split) -> object:
        reduct = reducts.get(split.name)
        return build_model(model, job.params, cases, split.name, reduct)

    predictions, notes = fit_splits(build, cases, load_splits(job.inputs["splits"], cases))
    predictions.save(job.out)
    (job.out / "notes.json").write_text(json.dumps(notes))
