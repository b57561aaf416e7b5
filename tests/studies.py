"""Cross-validate a model as the workflow does, without the workflow."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from project import DEFAULTS, ROOT

from roughdx.config.params import check_params
from roughdx.data.tables.cases import Cases
from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.fitting import fit_split, notes_on, predict_split
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import cross_validation, each_split
from roughdx.models.sections import Tuning
from roughdx.models.training import Training


def shipped(study):
    data = DEFAULTS["studies"][study]["data"]
    return clean(Data(**data | {"path": str(ROOT / data["path"])}))[0]


def made_up(X, y, groups=None):
    rows = np.arange(len(y))
    features, classes = map(str, range(X.shape[1])), map(str, np.unique(y))
    groups = rows if groups is None else groups
    return Cases(X, y, groups, rows + 1, list(features), [None] * X.shape[1], list(classes))


def settings_of(model, **own):
    models = DEFAULTS["models"] | {model: DEFAULTS["models"].get(model, {}) | own}
    return Training(1, check_params(DEFAULTS | {"models": models}).known[model], Tuning(folds=3))


def build_model(name, training, cases, split, reduct=None):
    """The name decides the seed."""
    return replace(training, model=replace(training.model, name=name)).build(cases, split, reduct)


def predict_splits(models, cases, splits):
    pairs = list(zip(models, splits, strict=True))
    frames = (predict_split(model, cases, split) for model, split in pairs)
    return Predictions(pl.concat(frames)), [notes_on(model) for model, _ in pairs]


def fit_splits(build, cases, splits):
    splits = list(splits)
    fitted = (fit_split(build(split.name), cases, split) for split in splits)
    return predict_splits(fitted, cases, splits)


def cross_validate(model, cases, folds=10, repeats=5, **own):
    settings = settings_of(model, **own)
    splits = each_split(cross_validation(cases, folds, repeats, seed=1), cases)
    return fit_splits(partial(build_model, model, settings, cases), cases, splits)


def accuracy(*arguments, **keywords):
    return estimates(cross_validate(*arguments, **keywords)[0])["accuracy"].value
