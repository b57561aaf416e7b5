"""The outcome of a study: its target, strata and weights, and what can be reported of it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, scored_classes


@dataclass(frozen=True)
class Outcome:
    """An outcome of classes, which is known for every case.

    `y` indexes `classes`; with two, 1 is the positive one. `weights` say how many cases each
    stands for in a score.
    """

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
        """The codes that folds keep even. A case whose class is known has that class's."""
        return self.y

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


def outcome_of(cases: Cases, rows: np.ndarray | None = None) -> Outcome:
    """The outcome of all the cases, or of those at the positions `rows`."""
    y = cases.y if rows is None else cases.y[rows]
    return Outcome(y, cases.classes, np.ones(len(y)))
