"""The PCA thesis's procedure, with PCA, ranking and choice all inside each training fold."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.fitting import fitting
from roughdx.evaluation.predicted_classes import classes_on
from roughdx.evaluation.splits import Split
from roughdx.methods.ranking.search import fit_rankings

# The `size` of the calls made with the subset that the procedure chose.
CHOSEN = 0


def predict_by_ranking(
    build: Callable[[str], Any],
    cases: Cases,
    splits: Iterable[Split],
    rankings: list[str],
    components: int,
) -> tuple[pl.DataFrame, dict[str, dict[str, Any]]]:
    """Return the held-out calls at each subset size, and notes on each ranking's choices."""

    def fit(name: str, rows: np.ndarray) -> tuple[Any, dict[str, Any]]:
        model, X, y = build(name), cases.X[rows], cases.y[rows]
        with fitting(f"split {name}"):
            preparer = model.preparer.set_params(form="scaled").fit(X, y)
            inputs = preparer.transform(X)
            return preparer, fit_rankings(model.classifier, inputs, y, rankings, components)

    _, whole = fit("all", np.arange(len(cases.y)))
    notes: dict[str, dict[str, Any]] = {
        ranking: {"subset": np.asarray(fitted.subset_).tolist(), "sizes": [], "training": []}
        for ranking, fitted in whole.items()
    }
    frames = []
    for split in splits:
        preparer, fits = fit(split.name, split.train)
        inputs = preparer.transform(cases.X[split.test])
        for ranking, fitted in fits.items():
            staged = list(fitted.staged_predict(inputs))
            for size, called in enumerate([staged[len(fitted.subset_) - 1], *staged], CHOSEN):
                frames.append(classes_on(cases, split, called, ranking=ranking, size=size))
            notes[ranking]["sizes"].append(len(fitted.subset_))
            notes[ranking]["training"].append(np.asarray(fitted.training_accuracy_).tolist())
    return pl.concat(frames), notes
