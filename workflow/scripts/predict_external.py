"""Predict the external test set with the very file that `roughdx predict` uses."""

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.jobs.job import current_job
from roughdx.models.predicting import scored
from roughdx.models.saved import SUFFIX, SavedModel
from roughdx.provenance.records import MODELS

job = current_job()
cases, name = Cases.load(job.inputs["external"]), job.wildcards["model"]
model = SavedModel.load(job.inputs["model"] / MODELS / job.study / f"{name}{SUFFIX}")
everyone = Split(1, 1, train=np.arange(0), test=np.arange(len(cases.y)))
scores = scored(model, cases.X, cases.rows)[0]
Predictions(prediction_lines(cases, everyone, scores, model.about.threshold)).save(job.out)
