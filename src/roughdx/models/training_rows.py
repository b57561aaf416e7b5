"""The rows of one fit, and how a classifier learns from them when some are censored."""

from dataclasses import dataclass, fields
from functools import cache
from inspect import signature
from typing import Any

import numpy as np

from roughdx.evaluation.metrics.metric import kish_size
from roughdx.evaluation.outcome import Outcome

# scikit-learn's `sample_weight` promises that a weight of 2 equals a repeated row. Our classifiers
# also split and bin their rows, so most do not use that name.
_WEIGHT_ARGUMENTS = ("row_weights", "sample_weight")


@cache
def _fit_arguments(classifier_type: Any) -> frozenset[str]:
    return frozenset(signature(classifier_type.fit).parameters)


def takes(classifier: Any, argument: str) -> bool:
    return argument in _fit_arguments(classifier.__class__)


def weight_argument(classifier: Any) -> str | None:
    """The name by which the classifier's `fit` takes a weight for each row, if it does."""
    return next((name for name in _WEIGHT_ARGUMENTS if takes(classifier, name)), None)


@dataclass(frozen=True)
class TrainingRows:
    """`weights` are censoring weights, which are 0 where the class is unknown, or None for ones.

    A classifier whose `fit` takes `follow_up` gets every row and that. Any other gets the rows of
    known class, and their weights.
    """

    X: np.ndarray
    y: np.ndarray
    groups: np.ndarray | None
    weights: np.ndarray | None = None
    follow_up: Any = None

    @classmethod
    def of(
        cls, X: np.ndarray, y: np.ndarray, groups: np.ndarray | None, outcome: Outcome | None
    ) -> "TrainingRows":
        if outcome is None:
            return cls(X, y, groups)
        weights = None if (outcome.weights == 1).all() else outcome.weights
        return cls(X, y, groups, weights, getattr(outcome, "follow_up", None))

    def __getitem__(self, rows: np.ndarray | slice) -> "TrainingRows":
        columns: list[Any] = [getattr(self, field.name) for field in fields(self)]
        sliced: list[Any] = [None if column is None else column[rows] for column in columns]
        return TrainingRows(*sliced)

    @property
    def known(self) -> np.ndarray | slice:
        """An index of the rows whose class is known."""
        return slice(None) if self.weights is None else self.weights > 0

    def seen_by(self, classifier: Any) -> "TrainingRows":
        return self if self.weights is None or takes(classifier, "follow_up") else self[self.known]

    def fit(self, classifier: Any, inputs: np.ndarray) -> Any:
        """Fit a classifier on `inputs`, which are prepared from the rows that it sees."""
        offered = {"groups": self.groups, "follow_up": self.follow_up}
        arguments = {name: value for name, value in offered.items() if takes(classifier, name)}
        if self.weights is not None and "follow_up" not in arguments:
            if (name := weight_argument(classifier)) is None:
                raise ValueError(f"{type(classifier).__name__} cannot allow for censoring")
            arguments[name] = to_effective_size(self.weights)
        classifier.fit(inputs, self.y, **arguments)
        return classifier


def to_effective_size(weights: np.ndarray) -> np.ndarray:
    """Scale weights to add up to Kish's effective number of rows.

    A row that stands for three patients is still one patient's evidence against a penalty.

    >>> to_effective_size(np.array([3.0, 3.0, 0.0])).tolist()
    [1.0, 1.0, 0.0]
    """
    return weights * (kish_size(weights) / weights.sum())
