"""Every metric again, from per-record predictions, by scikit-learn and not by our scoring code."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from sklearn import metrics

from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Row

Cells = dict[str, Any]


class Rescored:
    """One model's predictions, as the cells that each table of facts should have."""

    def __init__(self, predictions: Predictions):
        self.all = predictions
        self.repeats = list(predictions.by("repeat"))
        self.labels = list(range(predictions.scores.shape[1]))
        self.scored = [1] if len(self.labels) == 2 else self.labels

    def _matrix(self, made: Predictions) -> np.ndarray:
        return metrics.confusion_matrix(made.truth, made.predicted, labels=self.labels)

    @cached_property
    def matrix(self) -> np.ndarray:
        return self._matrix(self.all)

    def _rates(self, made: Predictions) -> Cells:
        truth, called, scores = made.truth, made.predicted, made.scores
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            truth, called, labels=self.scored, average="macro", zero_division=0
        )
        return {
            "accuracy": metrics.accuracy_score(truth, called),
            "sensitivity": recall,
            "specificity": np.mean(
                [metrics.recall_score(truth != k, called != k) for k in self.scored]
            ),
            "precision": precision,
            "f1": f1,
            "mcc": metrics.matthews_corrcoef(truth, called),
            "auc": np.mean([metrics.roc_auc_score(truth == k, scores[:, k]) for k in self.scored]),
        }

    @staticmethod
    def _counts(matrix: np.ndarray) -> Cells:
        cells = {"predictions": matrix.sum(), "correct": matrix.trace()}
        if len(matrix) == 2:
            (cleared, alarms), (missed, found) = matrix
            cells |= {"cleared": cleared, "false_alarms": alarms, "missed": missed, "found": found}
            cells |= {"positives": found + missed, "negatives": cleared + alarms}
            cells["called"] = found + alarms
        return cells

    def performance(self, row: Row) -> Cells:
        each = list(map(self._rates, self.repeats))
        means = {name: np.mean([rates[name] for rates in each]) for name in each[0]}
        return means | self._counts(self.matrix)

    def networks(self, row: Row) -> Cells:
        return {"accuracy": self._accuracies.mean(), "correct": self.matrix.trace()}

    def holdout(self, row: Row) -> Cells:
        return self._rates(self.repeats[0]) | self._counts(self._matrix(self.repeats[0]))

    def confusion(self, row: Row) -> Cells:
        truth, call = (int(number) - 1 for number in row.id.split(".")[-2:])
        count = self.matrix[truth, call]
        return {"count": count, "cases": count / len(self.repeats)}

    def per_class(self, row: Row) -> Cells:
        label = int(row.id.rpartition(".")[2]) - 1
        ill, called = self.all.truth == label, self.all.predicted == label
        return {
            "sensitivity": metrics.recall_score(ill, called),
            "specificity": metrics.recall_score(~ill, ~called),
        }

    @cached_property
    def _curves(self) -> list[tuple[np.ndarray, ...]]:
        return [
            metrics.roc_curve(made.truth == k, made.scores[:, k], drop_intermediate=False)[:2]
            for made in self.repeats
            for k in self.scored
        ]

    def roc(self, row: Row) -> Cells:
        rate = row["false_positive_rate"].value
        return {"sensitivity": np.mean([np.interp(rate, x, y) for x, y in self._curves])}

    @cached_property
    def _accuracies(self) -> np.ndarray:
        return np.array([metrics.accuracy_score(one.truth, one.predicted) for one in self.repeats])

    def holdout_spread(self, row: Row) -> Cells:
        scores = self._accuracies
        return {"mean": scores.mean(), "worst": scores.min(), "best": scores.max()}

    def holdout_histogram(self, row: Row) -> Cells:
        return {"count": np.isclose(self._accuracies.round(4), row["accuracy"].value).sum()}


def rescored_calls(calls: pl.DataFrame) -> Cells:
    truth, called = calls["truth"].to_numpy(), calls["predicted"].to_numpy()
    return {"accuracy": metrics.accuracy_score(truth, called), "predictions": len(truth)}


RECOMPUTED: dict[str, Callable[[Rescored, Row], Cells]] = {
    method.__name__: method
    for method in (
        Rescored.performance,
        Rescored.confusion,
        Rescored.per_class,
        Rescored.roc,
        Rescored.networks,
        Rescored.holdout,
        Rescored.holdout_spread,
        Rescored.holdout_histogram,
    )
}
