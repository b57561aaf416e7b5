"""What a metric declares, and what it is computed from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


def scored_classes(classes: int) -> range:
    """The classes that a score averages over: class 1 if there are two, and otherwise all."""
    return range(1, 2) if classes == 2 else range(classes)


class PredictionArrays:
    """For each tested case: its class, the class that it was called, and every class's score.

    `weights` say how many cases each stands for. They are whole ones unless they are given.
    """

    def __init__(
        self,
        truth: np.ndarray,
        predicted: np.ndarray,
        scores: np.ndarray,
        weights: np.ndarray | None = None,
    ):
        self.truth, self.predicted, self.scores = truth, predicted, scores
        self.weights = weights_or_ones(weights, len(truth))

    @property
    def classes(self) -> int:
        return self.scores.shape[1]

    @property
    def scored(self) -> range:
        return scored_classes(self.classes)

    @cached_property
    def counts(self) -> np.ndarray:
        """The confusion matrix, with the true class down and the predicted class across."""
        cells = np.bincount(
            self.truth * self.classes + self.predicted, self.weights, self.classes**2
        )
        return cells.astype(self.weights.dtype).reshape(self.classes, self.classes)

    def mean(self, values: np.ndarray) -> float:
        """The weighted mean of a value of each case."""
        with np.errstate(invalid="ignore"):
            return (self.weights * values).sum() / self.weights.sum()

    def influence(self, numerator: np.ndarray, denominator: np.ndarray | float = 1) -> np.ndarray:
        """Each case's influence on a ratio of weighted sums, with the weights taken as given."""
        return ratio_influence(self.weights * numerator, self.weights * denominator)

    def __getitem__(self, rows: np.ndarray) -> "PredictionArrays":
        return PredictionArrays(
            self.truth[rows], self.predicted[rows], self.scores[rows], self.weights[rows]
        )


Rows = Callable[[PredictionArrays], np.ndarray | None]


def weights_or_ones(weights: np.ndarray | None, count: int) -> np.ndarray:
    return np.ones(count, dtype=int) if weights is None else weights


def kish_size(weights: np.ndarray) -> float:
    """How many cases of equal weight would give a mean as precise as these do.

    >>> kish_size(np.array([0, 2, 2]))
    2.0
    """
    return float(weights.sum() * (weights.sum() / (weights**2).sum())) if weights.any() else 0.0


def ratio_influence(numerator: np.ndarray, denominator: np.ndarray | float = 1) -> np.ndarray:
    """Each case's influence on a ratio of two sums over the cases, which by default is a mean.

    >>> ratio_influence(np.array([1, 1, 0, 0]))
    array([ 0.125,  0.125, -0.125, -0.125])
    """
    weights = np.broadcast_to(denominator, numerator.shape)
    with np.errstate(all="ignore"):
        return (numerator - numerator.sum() / weights.sum() * weights) / weights.sum()


@dataclass(frozen=True)
class Metric:
    """The definition of one metric.

    Parameters
    ----------
    name, label, style : its key, its heading, and its format among `provenance.facts`' styles.
    definition, with_many : its meaning for two classes and for more. They may quote counts.
    timed : its meaning with follow-up, if that takes other words.
    measure : computes it, or gives NaN where it is undefined.
    influence : how far each case moves it, to first order. Its intervals come from these.
    check : computes it again for `roughdx verify`, with the module `sklearn.metrics` that it is
        given.
    lowest, highest, higher_is_better : its range and its direction.
    headline : whether metrics.json has it.
    of_risks : whether it judges the probabilities, and not the calls.
    share_of : if it is the share of right calls among some cases, those cases.
    rests_on : the cases whose number limits its precision, if they are not those of `share_of`.
        Without either, it is as uncertain as the small classes make it.
    """

    name: str
    label: str
    style: str
    definition: str
    measure: Callable[[PredictionArrays], Any]
    influence: Callable[[PredictionArrays], np.ndarray]
    check: Callable[[Any, PredictionArrays], float]
    with_many: str | None = "The mean over classes, each against the rest."
    timed: str | None = None
    lowest: float = 0
    highest: float = 1
    higher_is_better: bool = True
    headline: bool = False
    of_risks: bool = False
    share_of: Rows = lambda arrays: None
    rests_on: Rows | None = None
