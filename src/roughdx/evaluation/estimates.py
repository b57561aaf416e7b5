"""Each metric of a model's predictions, with what its interval needs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, PredictionArrays, kish_size
from roughdx.evaluation.predictions import Predictions

ESTIMATES = "estimates.parquet"


def measure(arrays: PredictionArrays) -> dict[str, float]:
    return {name: float(metric.measure(arrays)) for name, metric in METRICS.items()}


@dataclass(frozen=True)
class Estimate:
    """A score, and what its interval needs.

    Parameters
    ----------
    value : the mean of `repeats`.
    repeats : the score in each repeat, or NaN where it is undefined.
    influence : how far each patient moves `value`, in the order of their group codes.
    cases : the most independent cases that the score can be worth.
    degrees_of_freedom : of the variance between patients.
    of_risks : whether it judges probabilities, and not calls.
    fold_count : the folds in a repeat. It is 1 where the fitted model is taken as given.
    folds : the score in each fold, repeat by repeat.
    """

    value: float
    repeats: np.ndarray
    influence: np.ndarray
    cases: float
    degrees_of_freedom: float
    of_risks: bool = False
    fold_count: int = 1
    folds: np.ndarray = field(default_factory=lambda: np.empty(0))

    def __sub__(self, other: "Estimate") -> "Estimate":
        return replace(self, **{key: getattr(self, key) - getattr(other, key) for key in _SIGNED})

    def __neg__(self) -> "Estimate":
        return replace(self, **{key: -getattr(self, key) for key in _SIGNED})


_ARRAYS = ("repeats", "influence", "folds")
_SIGNED = ("value", *_ARRAYS)

# By model, then by metric.
Estimates = dict[str, dict[str, Estimate]]


def estimates(
    predictions: Predictions, cases: Cases | None = None, metrics: dict[str, Metric] = METRICS
) -> dict[str, Estimate]:
    """Each metric of cross-validated predictions.

    `cases` tells which rows belong to one patient. Without it, every row counts as a patient.
    """
    arrays = predictions.arrays
    folds = [arrays[lines] for lines in predictions.line_groups("repeat", "fold")]
    estimated = {
        name: replace(
            estimate,
            fold_count=len(folds) // len(estimate.repeats),
            folds=np.array(list(map(metrics[name].measure, folds)), dtype=float),
        )
        for name, estimate in single_set_estimates(predictions, cases, metrics).items()
    }
    if "auc" in estimated and all((fold.scores == fold.scores[0]).all() for fold in folds):
        # A model that gives a whole fold one risk ranks nobody, whichever patients it is given.
        auc = estimated["auc"]
        estimated["auc"] = replace(auc, influence=np.zeros_like(auc.influence))
    return estimated


def single_set_estimates(
    predictions: Predictions, cases: Cases | None = None, metrics: dict[str, Metric] = METRICS
) -> dict[str, Estimate]:
    """Each metric with the fitted models taken as given, as on an external set or a subgroup.

    `comparison.difference` pairs two of these if they are of the same cases.
    """
    arrays, patients = predictions.arrays, patient_codes(predictions, cases)
    effective_size, estimated = _effective_size(predictions, patients), {}
    class_sizes = np.array([effective_size(arrays.truth == k) for k in range(arrays.classes)])
    # A score that weighs the classes alike is as noisy as its small classes make it.
    balanced = len(class_sizes) ** 2 / (1 / class_sizes).sum()
    for name, metric in metrics.items():
        value, repeats, influence = over_repeats(
            predictions, patients, lambda part, m=metric: (m.measure(part), m.influence(part))
        )
        lines = (metric.rests_on or metric.share_of)(arrays)
        size = balanced if lines is None else effective_size(lines)
        fewest = class_sizes.min() if lines is None else size
        estimated[name] = Estimate(
            value, repeats, influence, float(size), float(max(fewest - 1, 1)), metric.of_risks
        )
    return estimated


def patient_codes(predictions: Predictions, cases: Cases | None) -> np.ndarray:
    """The patient of each line, numbered from 0."""
    rows = predictions.frame["row"].to_numpy()
    groups = rows if cases is None else cases.groups[cases.positions(rows)]
    return np.unique(groups, return_inverse=True)[1]


def over_repeats(
    predictions: Predictions,
    patients: np.ndarray,
    statistic: Callable[..., tuple[float, np.ndarray]],
) -> tuple[float, np.ndarray, np.ndarray]:
    """A statistic's mean over the repeats, its value in each, and each patient's influence.

    `statistic` gives its value on one repeat's cases, and the influence of each. A patient's rows
    and repeats are added up, so neither counts as new evidence. Undefined repeats are left out.
    """
    arrays, values, influence = predictions.arrays, [], np.zeros(patients.max() + 1)
    for lines in predictions.line_groups("repeat"):
        with np.errstate(all="ignore"):
            value, of_cases = statistic(arrays[lines])
        values.append(float(value))
        if not np.isnan(value):
            influence += np.bincount(patients[lines], np.nan_to_num(of_cases), len(influence))
    defined = [value for value in values if not np.isnan(value)]
    mean = float(np.mean(defined)) if defined else np.nan
    return mean, np.array(values), influence / max(len(defined), 1)


def merit(estimated: dict[str, Estimate], metric: str) -> Estimate:
    """A metric's estimate, with the sign that makes higher better."""
    return estimated[metric] if METRICS[metric].higher_is_better else -estimated[metric]


def _effective_size(
    predictions: Predictions, patients: np.ndarray
) -> Callable[[np.ndarray], float]:
    """Return a function that gives Kish's effective sample size for a mask of lines.

    It assumes the worst: that a patient's rows are all right or all wrong together.
    """
    rows, repeats = predictions.frame["row"].to_numpy(), predictions.frame["repeat"].n_unique()
    all_weights = predictions.weights

    def size(lines: np.ndarray) -> float:
        if not (weights := all_weights[lines]).any():
            return 1
        apart, together = (
            (np.bincount(unit[lines], weights) ** 2).sum() for unit in (rows, patients)
        )
        return max(kish_size(weights) / repeats * (apart / together), 1)

    return size


def save_estimates(folder: Path, by_model: Estimates) -> None:
    """Save the estimates. The file has a value for each patient, so it must stay out of git."""
    records = [
        {"model": model, "metric": metric}
        | vars(estimate)
        | {key: getattr(estimate, key).tolist() for key in _ARRAYS}
        for model, estimated in by_model.items()
        for metric, estimate in estimated.items()
    ]
    pl.DataFrame(records).write_parquet(folder / ESTIMATES)


def load_estimates(folder: Path) -> Estimates:
    by_model: Estimates = {}
    for record in pl.read_parquet(folder / ESTIMATES, glob=False).iter_rows(named=True):
        model, metric = record.pop("model"), record.pop("metric")
        record.update({key: np.array(record[key]) for key in _ARRAYS})
        by_model.setdefault(model, {})[metric] = Estimate(**record)
    return by_model
