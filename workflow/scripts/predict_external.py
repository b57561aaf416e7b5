"""Predict the external test set with the model that `roughdx predict` uses."""

import numpy as np

from roughdx.evaluation.fitting import fitting, predict_split
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.prediction import require_ranges
from roughdx.provenance.job import running
from roughdx.provenance.records import MODELS
from roughdx.saved_model import SUFFIX, SavedModel
from roughdx.tables.cases import Cases

with running() as job:
    cases = Cases.load(job.inputs["external"])
    model = SavedModel.load(job.inputs["model"] / MODELS / job.study / f"{job.name}{SUFFIX}")
    require_ranges(model, cases)
    everyone = Split(1, 1, train=np.arange(0), test=np.arange(len(cases.y)))
    with fitting("the external test set", "prediction for"):
        Predictions(predict_split(model.estimator, cases, everyone)).save(job.out)
