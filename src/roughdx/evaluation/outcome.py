"""The outcome of a study: its target, strata and weights, and what can be reported of it."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.censoring import Censoring, censoring_weights
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, scored_classes
from roughdx.evaluation.predictions import Predictions


@dataclass(frozen=True)
class Outcome:
    """An outcome of classes, which is known for every case.

    `y` indexes `classes`; with two, 1 is the positive one. `weights` say how many cases each
    stands for in a score.
    """

    # What a definition must add to be true of a count or a score of this outcome.
    weighting: ClassVar[str] = ""

    y: np.ndarray
    classes: list[str]
    weights: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(self, y=self.y[rows], weights=self.weights[rows])

    @property
    def is_binary(self) -> bool:
        """Whether there is one risk to predict.

        Thresholds, likelihood ratios, net benefit and a calibration intercept apply only then.
        """
        return len(self.classes) == 2

    @property
    def scored(self) -> range:
        """The classes that a score averages over."""
        return scored_classes(len(self.classes))

    @property
    def known(self) -> np.ndarray:
        """Which cases' classes are known."""
        return self.weights > 0

    @property
    def strata(self) -> np.ndarray:
        """The codes that folds keep even. A case's is its class, or one more if that is unknown."""
        return np.where(self.known, self.y, len(self.classes))

    @property
    def columns(self) -> dict[str, np.ndarray]:
        """What a table of predictions records of each case's outcome."""
        return {"truth": self.y}

    @property
    def shares(self) -> np.ndarray:
        """The share of the cases in each class."""
        return np.bincount(self.y, self.weights, len(self.classes)) / self.weights.sum()

    @property
    def metrics(self) -> dict[str, Metric]:
        """The metrics, each with the definition that is true of this outcome."""
        if self.is_binary:
            return METRICS
        return {
            name: replace(metric, definition=metric.with_many or metric.definition)
            for name, metric in METRICS.items()
        }


@dataclass(frozen=True)
class TimedOutcome(Outcome):
    """Whether an event came by the horizon, which is unknown for those censored earlier.

    They have a `y` of 0 and no weight, and the others' weights stand for them.
    """

    weighting: ClassVar[str] = (
        " This is an estimate at the horizon: cases whose outcome is known are weighted to stand "
        "for those censored earlier."
    )

    follow_up: FollowUp
    censoring: Censoring

    def __getitem__(self, rows: np.ndarray) -> Self:
        return replace(super().__getitem__(rows), follow_up=self.follow_up[rows])

    @property
    def columns(self) -> dict[str, np.ndarray]:
        follow_up = self.follow_up
        timing = {"weight": self.weights, "time": follow_up.time, "status": follow_up.status}
        return super().columns | timing

    @property
    def metrics(self) -> dict[str, Metric]:
        return {
            name: replace(metric, definition=(metric.timed or metric.definition) + self.weighting)
            for name, metric in METRICS.items()
        }


def outcome_of(cases: Cases, rows: np.ndarray | None = None) -> Outcome:
    """The outcome of all the cases, or of those that `rows` picks.

    Any censoring weights are estimated from those rows alone.
    """
    picked = np.arange(len(cases.y))[slice(None) if rows is None else rows]
    if cases.follow_up is None:
        return Outcome(cases.y[picked], cases.classes, np.ones(len(picked)))
    weights, censoring = censoring_weights(cases, picked)
    return TimedOutcome(cases.y[picked], cases.classes, weights, cases.follow_up[picked], censoring)


def within(predictions: Predictions, cases: Cases) -> Predictions:
    """A part of some predictions, with weights estimated from the cases of each repeat alone."""
    if cases.follow_up is None:
        return predictions
    positions = cases.positions(predictions.frame["row"].to_numpy())
    weights, tested, of_tested = np.zeros(len(positions)), np.empty(0), np.empty(0)
    for lines in predictions.line_groups("repeat"):
        rows, places = np.unique(positions[lines], return_inverse=True)
        if not np.array_equal(rows, tested):
            tested, of_tested = rows, outcome_of(cases, rows).weights
        weights[lines] = of_tested[places]
    return Predictions(predictions.frame.with_columns(weight=weights))
