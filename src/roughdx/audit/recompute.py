"""Every metric again, from per-record predictions, by scikit-learn and not by our scoring code."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from scipy.optimize import bisect
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

from roughdx.evaluation.calibration import SUREST
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Row

Cells = dict[str, Any]


class Rescored:
    """One model's predictions, as the cells that each table of facts should have.

    `stated` gives the value of another fact.
    """

    def __init__(self, predictions: Predictions, stated: Callable[[str], Any]):
        self.all, self.stated = predictions, stated
        self.repeats = list(predictions.by("repeat"))
        self.labels = list(range(predictions.scores.shape[1]))
        self.scored = [1] if len(self.labels) == 2 else self.labels

    def _matrix(self, made: Predictions) -> np.ndarray:
        return metrics.confusion_matrix(made.truth, made.predicted, labels=self.labels)

    @cached_property
    def matrix(self) -> np.ndarray:
        return self._matrix(self.all)

    def _rates(self, made: Predictions) -> Cells:
        return {name: metric.check(metrics, made.tested) for name, metric in METRICS.items()}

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

    def threshold(self, row: Row) -> Cells:
        thresholds = self.all.frame["threshold"]
        ends = {"lowest": thresholds.min(), "highest": thresholds.max()} if "final" in row else {}
        return self.performance(row) | ends

    def predictive(self, row: Row) -> Cells:
        """Weighted to the stated prevalence, precision is a predictive value."""
        truth, called = self.all.truth, self.all.predicted
        prevalence = self.stated(row.saved["uses"][0])
        weights = np.where(truth, prevalence / truth.mean(), (1 - prevalence) / (1 - truth.mean()))
        npv, ppv = metrics.precision_score(
            truth, called, average=None, sample_weight=weights, zero_division=np.nan
        )
        return {"ppv": ppv, "npv": npv}

    def calibration(self, row: Row) -> Cells:
        label, each = int(row.id.rpartition(".")[2]) - 1, []
        for made in self.repeats:
            ill, chance = made.truth == label, made.scores[:, label]
            odds = logit(chance.clip(SUREST, 1 - SUREST))
            fit = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12, max_iter=1000)
            slope = fit.fit(odds[:, None], ill).coef_.item() if "slope" in row else np.nan
            shift = bisect(lambda a, x, y: (y - expit(a + x)).sum(), -60, 60, args=(odds, ill))
            each.append((metrics.brier_score_loss(ill, chance), slope, shift))
        return dict(zip(("brier", "slope", "intercept"), np.mean(each, axis=0), strict=True))

    def calibration_curve(self, row: Row) -> Cells:
        label, end = int(row.id.split(".")[-3]) - 1, row["end"].value
        ill, chance = self.all.truth == label, self.all.scores[:, label]
        inside = (chance >= row["start"].value) & ((chance < end) | (end == 1))
        (observed,), (expected,) = calibration_curve(
            ill[inside], chance[inside], n_bins=1, pos_label=True
        )
        return {"count": inside.sum(), "observed": observed, "expected": expected}

    def decision(self, row: Row) -> Cells:
        risk = row["risk"].value
        treated = self.all.scores[:, 1] >= risk
        (_, alarms), (_, found) = metrics.confusion_matrix(self.all.truth, treated, normalize="all")
        return {"benefit": found - alarms * risk / (1 - risk)}


def rescored_classes(calls: pl.DataFrame) -> Cells:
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
        Rescored.threshold,
        Rescored.predictive,
        Rescored.calibration,
        Rescored.calibration_curve,
        Rescored.decision,
    )
}
# These come from an iteration, which two solvers end in different places.
TOLERANCES = {"slope": 1e-5, "intercept": 1e-5}
