"""Fit a model on each training split and predict the rows held out."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.evaluation.outcome import Outcome, outcome_of
from roughdx.evaluation.predictions import round_probabilities
from roughdx.evaluation.splits import Split, whole
from roughdx.evaluation.thresholds import called

# What a fitted classifier may tell about its training, by the name of its attribute.
NOTES = ("n_weights", "work", "loss_curve", "ga_curve", "update")


@contextmanager
def fitting(place: str) -> Iterator[None]:
    """Report an estimator's ValueError to the user, naming the `place` where the fit failed."""
    try:
        yield
    except ValueError as error:
        raise RoughdxError(f"The fit on {place} failed: {error}") from None


def fit_split(model: Any, cases: Cases, split: Split) -> Any:
    with fitting(f"split {split.name}" if len(split.test) else "all cases"):
        rows = split.train
        timed = {} if cases.follow_up is None else {"outcome": outcome_of(cases, rows)}
        return model.fit(cases.X[rows], cases.y[rows], cases.groups[rows], **timed)


def fit_all(model: Any, cases: Cases) -> Any:
    return fit_split(model, cases, whole(cases))


def predict_split(
    model: Any, cases: Cases, split: Split, outcome: Outcome | None = None
) -> pl.DataFrame:
    scores = np.zeros((len(split.test), len(cases.classes)))
    scores[:, model.classes_] = round_probabilities(model.predict_proba(cases.X[split.test]))
    if not np.isfinite(scores).all():
        raise RoughdxError(
            f"The model gave no probabilities on split {split.name}: do inputs vary?"
        )
    return prediction_lines(cases, split, scores, getattr(model, "threshold_", None), outcome)


def prediction_lines(
    cases: Cases,
    split: Split,
    scores: np.ndarray,
    threshold: float | None,
    outcome: Outcome | None = None,
) -> pl.DataFrame:
    """Tabulate one split's predictions. `outcome` is that of all the cases, if it is at hand."""
    return pl.DataFrame(
        {
            "repeat": np.full(len(scores), split.repeat),
            "fold": np.full(len(scores), split.fold),
            "row": cases.rows[split.test],
            **(outcome or outcome_of(cases))[split.test].columns,
            "predicted": called(scores, threshold),
            **{f"score_{label}": column for label, column in enumerate(scores.T)},
            **({} if threshold is None else {"threshold": threshold}),
        }
    )


def notes_on(model: Any) -> dict[str, Any]:
    classifier = getattr(getattr(model, "picked_", model), "classifier_", None)
    notes = {name: getattr(classifier, f"{name}_", None) for name in NOTES}
    notes |= {name: getattr(model, f"{name}_", None) for name in ("weights", "threshold")}
    return {name: np.asarray(value).tolist() for name, value in notes.items() if value is not None}
