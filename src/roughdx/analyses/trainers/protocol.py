"""Every trainer, from the GA's start and from a random one."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, get_args

import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.predicted_classes import classes_on
from roughdx.evaluation.splits import Split
from roughdx.models.catalog import KINDS
from roughdx.models.sections import Network, PaperTrainer
from roughdx.models.training import Training

# By trainer and start.
Fits = dict[tuple[str, str], list[Any]]


def predict_by_trainer(
    training: Training, cases: Cases, splits: Iterable[Split]
) -> tuple[pl.DataFrame, Fits]:
    frames, fits = [], defaultdict(list)
    (candidate,) = training.model.candidates().values()
    for split in splits:
        for trainer in get_args(PaperTrainer):
            with_trainer = candidate.changed(Network, trainer=trainer)
            started = fit_split(training.pipeline(with_trainer, cases, split.name), cases, split)
            # The twin has as many hidden nodes as the GA picked, so only the start differs.
            plain = replace(with_trainer, kind=KINDS["bp"]).changed(
                Network, hidden=started.classifier_.n_hidden_
            )
            twin = training.pipeline(plain, cases, split.name)
            for start, model in (("ga", started), ("random", fit_split(twin, cases, split))):
                called = model.predict(cases.X[split.test])
                frames.append(classes_on(cases, split, called, trainer=trainer, start=start))
                fits[trainer, start].append(model.classifier_)
    return pl.concat(frames), fits
