"""Scores of predictions. With two classes they describe class 1; with more, the mean class."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roughdx.evaluation.predictions import Predictions
from roughdx.tables.cases import Cases

METRICS = ("accuracy", "sensitivity", "specificity", "precision", "f1", "mcc", "auc")


def confusion(predictions: Predictions) -> np.ndarray:
    """Counts, with the true class down and the predicted class across."""
    return _confusion(predictions.truth, predictions.predicted, predictions.scores.shape[1])


def _confusion(truth: np.ndarray, predicted: np.ndarray, size: int) -> np.ndarray:
    return np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)


def auc(positive: np.ndarray, score: np.ndarray) -> float:
    """The chance that a positive case outscores a negative one, ties counting half.

    >>> auc(np.array([False, False, True, True]), np.array([0.1, 0.4, 0.4, 0.8]))
    0.875
    """
    negatives, positives = np.sort(score[~positive]), score[positive]
    beaten = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    pairs = len(negatives) * len(positives)
    return float(beaten.sum() / (2 * pairs)) if pairs else np.nan


def per_class(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Each class against the rest. A class that is never predicted has precision 0."""
    hits, actual, called = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    others = counts.sum() - actual
    with np.errstate(invalid="ignore"):
        return {
            "sensitivity": hits / actual,
            "specificity": (others - called + hits) / others,
            "precision": hits / np.maximum(called, 1),
            "f1": 2 * hits / np.maximum(actual + called, 1),
        }


def scored_classes(classes: int) -> range:
    return range(1, 2) if classes == 2 else range(classes)


def measure(predictions: Predictions) -> dict[str, float]:
    return _measure(predictions.truth, predictions.predicted, predictions.scores)


def _measure_by(predictions: Predictions, *columns: str) -> list[dict[str, float]]:
    """Slices arrays, since reading the columns of each part costs more than measuring it."""
    truth, predicted, scores = predictions.truth, predictions.predicted, predictions.scores
    parts = predictions.frame.with_row_index("at").group_by(columns, maintain_order=True).agg("at")
    places = (part.to_numpy() for part in parts["at"])
    return [_measure(truth[at], predicted[at], scores[at]) for at in places]


def _measure(truth: np.ndarray, predicted: np.ndarray, scores: np.ndarray) -> dict[str, float]:
    counts = _confusion(truth, predicted, scores.shape[1]).astype(float)
    scored = scored_classes(len(counts))
    total, actual, called = counts.sum(), counts.sum(axis=1), counts.sum(axis=0)
    spread = np.sqrt((total**2 - (actual**2).sum()) * (total**2 - (called**2).sum()))
    covariance = np.trace(counts) * total - (actual * called).sum()
    return {
        "accuracy": float(np.trace(counts) / total),
        **{name: float(values[scored].mean()) for name, values in per_class(counts).items()},
        "mcc": float(covariance / spread) if spread else 0.0,
        "auc": float(np.mean([auc(truth == k, scores[:, k]) for k in scored])),
    }


def roc(predictions: Predictions, false_positive_rates: np.ndarray) -> np.ndarray:
    """The sensitivity at each false positive rate. The curve runs straight across tied scores."""
    curves, scores = [], predictions.scores
    for label in scored_classes(scores.shape[1]):
        positive = predictions.truth == label
        levels, rank = np.unique(-scores[:, label], return_inverse=True)
        alarms, found = (
            np.r_[0, np.bincount(rank[side], minlength=len(levels)).cumsum()] / side.sum()
            for side in (~positive, positive)
        )
        curves.append(np.interp(false_positive_rates, alarms, found))
    return np.mean(curves, axis=0)


@dataclass(frozen=True)
class Estimate:
    """A cross-validated figure, its value in each fold, and the independent cases behind it."""

    value: float
    folds: np.ndarray
    cases: float
    test_to_train: float


# By model, then by metric.
Estimates = dict[str, dict[str, Estimate]]


def estimates(predictions: Predictions, cases: Cases | None = None) -> dict[str, Estimate]:
    """Each metric, pooled within a repeat and then averaged over repeats.

    `cases` tells which rows belong to one patient. Without it, every row counts as a patient.
    """
    repeats = _measure_by(predictions, "repeat")
    folds = _measure_by(predictions, "repeat", "fold")
    behind = _cases_behind(predictions, cases, len(repeats))
    return {
        name: Estimate(
            value=float(np.mean([repeat[name] for repeat in repeats])),
            folds=np.array([fold[name] for fold in folds]),
            cases=float(behind[name]),
            test_to_train=1 / (len(folds) / len(repeats) - 1),
        )
        for name in METRICS
    }


def _cases_behind(predictions: Predictions, cases: Cases | None, repeats: int) -> dict[str, float]:
    """The most independent cases that each metric can be worth, however alike its folds look."""
    truth, predicted = predictions.truth, predictions.predicted
    rows = predictions.frame["row"].to_numpy()
    patients = rows if cases is None else cases.groups[cases.positions(rows)]

    def worth(lines: np.ndarray) -> float:
        """Kish's effective number: at worst, the rows of a patient are right or wrong together."""
        if not lines.any():
            return 1
        apart, together = (
            (np.unique(unit[lines], return_counts=True)[1] ** 2).sum() for unit in (rows, patients)
        )
        return max(lines.sum() / repeats * (apart / together), 1)

    sizes = np.array([worth(truth == label) for label in range(predictions.scores.shape[1])])
    # A score that weighs the classes alike is as noisy as its small classes make it.
    balanced = len(sizes) ** 2 / (1 / sizes).sum()
    everyone = worth(np.ones(len(rows), dtype=bool))
    behind = dict.fromkeys(METRICS, balanced) | {"accuracy": everyone}
    if len(sizes) > 2:
        return behind | {"specificity": everyone}
    return behind | {
        "sensitivity": sizes[1],
        "specificity": sizes[0],
        "precision": worth(predicted == 1),
        "f1": worth((truth == 1) | (predicted == 1)),
    }


def save_estimates(folder: Path, by_model: Estimates) -> None:
    plain = {
        model: {name: vars(one) | {"folds": one.folds.tolist()} for name, one in metrics.items()}
        for model, metrics in by_model.items()
    }
    (folder / "estimates.json").write_text(json.dumps(plain))


def load_estimates(folder: Path) -> Estimates:
    plain = json.loads((folder / "estimates.json").read_text())
    return {
        model: {
            name: Estimate(**one | {"folds": np.array(one["folds"])})
            for name, one in metrics.items()
        }
        for model, metrics in plain.items()
    }
