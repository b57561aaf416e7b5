"""Every trainer, from the GA's start and from a random one."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, get_args

import polars as pl

from roughdx.evaluation.calls import calls_on
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.splits import Split
from roughdx.settings import Trainer
from roughdx.tables.cases import Cases

# By trainer and start.
Fits = dict[tuple[str, str], list[Any]]


def trainer_calls(
    build: Callable[..., Any], cases: Cases, splits: Iterable[Split]
) -> tuple[pl.DataFrame, Fits]:
    """`build` takes a split's name and settings to override."""
    frames, fits = [], defaultdict(list)
    for split in splits:
        for trainer in get_args(Trainer):
            started = fit_split(build(split.name, trainer=trainer), cases, split)
            # The twin has as many hidden nodes as the GA picked, so only the start differs.
            twin = build(
                split.name, trainer=trainer, kind="bp", hidden=started.classifier_.n_hidden_
            )
            for start, model in (("ga", started), ("random", fit_split(twin, cases, split))):
                called = model.predict(cases.X[split.test])
                frames.append(calls_on(cases, split, called, trainer=trainer, start=start))
                fits[trainer, start].append(model.classifier_)
    return pl.concat(frames), fits
