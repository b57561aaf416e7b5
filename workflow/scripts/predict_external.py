"""Predict the external test set, with the very file that `roughdx predict` uses if there is one."""

import json

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fit_all, predict_split, prediction_lines
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.jobs.job import current_job
from roughdx.models.predicting import lacks_most, scored
from roughdx.models.saved import SUFFIX, SavedModel
from roughdx.provenance.records import MODELS

job = current_job()
cases, name = Cases.load(job.inputs["external"]), job.wildcards["model"]
everyone = Split(1, 1, train=np.arange(0), test=np.arange(len(cases.y)))
lacking = []
if (training := job.params["training"]).model.kind.is_saved:
    model = SavedModel.load(job.inputs["model"] / MODELS / job.study / f"{name}{SUFFIX}")
    lines = prediction_lines(
        cases, everyone, scored(model, cases.X, cases.rows)[0], model.about.threshold
    )
    lacking = cases.rows[lacks_most(model.about, cases.X)].tolist()
else:
    training_cases = Cases.load(job.inputs["cases"])
    lines = predict_split(
        fit_all(training.build(training_cases, "all"), training_cases), cases, everyone
    )
Predictions(lines).save(job.out)
(job.out / "lacking.json").write_text(json.dumps(lacking))
