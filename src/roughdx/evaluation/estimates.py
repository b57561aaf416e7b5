"""Each metric of a model's predictions, with what its interval needs."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, Tested
from roughdx.evaluation.predictions import Predictions


def measure(tested: Tested) -> dict[str, float]:
    return {name: float(metric.measure(tested)) for name, metric in METRICS.items()}


def _parts(predictions: Predictions, *columns: str) -> list[Tested]:
    """Slices arrays, since reading the columns of each part costs more than measuring it."""
    parts = predictions.frame.with_row_index("at").group_by(columns, maintain_order=True).agg("at")
    tested = predictions.tested
    return [tested[part.to_numpy()] for part in parts["at"]]


def defined_mean(values: list[float]) -> float:
    defined = [value for value in values if not np.isnan(value)]
    return float(np.mean(defined)) if defined else np.nan


@dataclass(frozen=True)
class Estimate:
    """A cross-validated figure, its value in each fold, and the independent cases behind it.

    `folds` run repeat by repeat, with NaN where the figure is undefined. Stratified folds all have
    the table's mix of classes, and new patients need not: `mix` has each class's part in the
    standard error that this adds.
    """

    value: float
    folds: np.ndarray
    cases: float
    test_to_train: float
    mix: np.ndarray = field(default_factory=lambda: np.zeros(1))
    of_risks: bool = False

    def __sub__(self, other: "Estimate") -> "Estimate":
        parts = {key: getattr(self, key) - getattr(other, key) for key in ("value", "folds", "mix")}
        return replace(self, **parts)

    def __neg__(self) -> "Estimate":
        return replace(self, value=-self.value, folds=-self.folds, mix=-self.mix)


# By model, then by metric.
Estimates = dict[str, dict[str, Estimate]]


def estimates(
    predictions: Predictions, cases: Cases | None = None, metrics: dict[str, Metric] = METRICS
) -> dict[str, Estimate]:
    """Each metric, pooled within a repeat and then averaged over the repeats where it is defined.

    `cases` tells which rows belong to one patient. Without it, every row counts as a patient.
    """
    repeats, folds = _parts(predictions, "repeat"), _parts(predictions, "repeat", "fold")
    tested, behind = predictions.tested, cases_behind(predictions, cases, metrics)
    return {
        name: Estimate(
            value=defined_mean(list(map(metric.measure, repeats))),
            folds=np.array(list(map(metric.measure, folds)), dtype=float),
            cases=float(behind[name]),
            test_to_train=1 / (len(folds) / len(repeats) - 1),
            mix=_mix(metric.each, tested, behind[name]),
            of_risks=metric.of_risks,
        )
        for name, metric in metrics.items()
    }


def merit(estimated: dict[str, Estimate], metric: str) -> Estimate:
    """A metric's estimate, with the sign that makes higher better."""
    return estimated[metric] if METRICS[metric].higher_is_better else -estimated[metric]


def _mix(each: Callable[[Tested], np.ndarray] | None, tested: Tested, cases: float) -> np.ndarray:
    if each is None:
        return np.zeros(tested.classes)
    values, sizes = each(tested), np.bincount(tested.truth)
    means = np.bincount(tested.truth, values) / sizes
    return (means - values.mean()) * np.sqrt(sizes / sizes.sum() / cases)


def cases_behind(
    predictions: Predictions, cases: Cases | None, metrics: dict[str, Metric] = METRICS
) -> dict[str, float]:
    """The most independent cases that each metric can be worth, however alike its folds look."""
    tested, repeats = predictions.tested, predictions.frame["repeat"].n_unique()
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

    sizes = np.array([worth(tested.truth == label) for label in range(tested.classes)])
    # A score that weighs the classes alike is as noisy as its small classes make it.
    balanced = len(sizes) ** 2 / (1 / sizes).sum()
    behind = {name: (one.rests_on or one.share_of)(tested) for name, one in metrics.items()}
    return {name: balanced if lines is None else worth(lines) for name, lines in behind.items()}


def save_estimates(folder: Path, by_model: Estimates) -> None:
    plain = {
        model: {name: vars(one) for name, one in own.items()} for model, own in by_model.items()
    }
    (folder / "estimates.json").write_text(json.dumps(plain, default=np.ndarray.tolist))


def load_estimates(folder: Path) -> Estimates:
    plain = json.loads((folder / "estimates.json").read_text())
    return {
        model: {
            name: Estimate(**one | {key: np.array(one[key]) for key in ("folds", "mix")})
            for name, one in metrics.items()
        }
        for model, metrics in plain.items()
    }
