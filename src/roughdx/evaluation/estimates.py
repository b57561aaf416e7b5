"""Each metric of a model's predictions, with what its interval needs."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Tested
from roughdx.evaluation.predictions import Predictions


def measure(tested: Tested) -> dict[str, float]:
    return {name: float(metric.measure(tested)) for name, metric in METRICS.items()}


def _measure_by(predictions: Predictions, *columns: str) -> list[dict[str, float]]:
    """Slices arrays, since reading the columns of each part costs more than measuring it."""
    parts = predictions.frame.with_row_index("at").group_by(columns, maintain_order=True).agg("at")
    tested = predictions.tested
    return [measure(tested[part.to_numpy()]) for part in parts["at"]]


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
    tested = predictions.tested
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
    behind = {name: (one.rests_on or one.share_of)(tested) for name, one in METRICS.items()}
    return {name: balanced if lines is None else worth(lines) for name, lines in behind.items()}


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
