"""Held-out predictions of one model, a line for each time a case was tested."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from roughdx.evaluation.metrics.metric import PredictionArrays


@dataclass(frozen=True)
class Predictions:
    """A table of held-out predictions.

    Its columns are `repeat, fold, row, truth, predicted`, `score_<class index>` for each class, and
    `threshold` if the model has one. With follow-up it also has `weight`, `time` and `status`, and
    `truth` means nothing where the weight is 0.
    """

    frame: pl.DataFrame

    @classmethod
    def load(cls, folder: Path) -> "Predictions":
        return cls(pl.read_csv(folder / "predictions.csv", glob=False, infer_schema_length=None))

    def save(self, folder: Path) -> None:
        self.frame.write_csv(folder / "predictions.csv")

    @property
    def truth(self) -> np.ndarray:
        return self.frame["truth"].to_numpy()

    @property
    def predicted(self) -> np.ndarray:
        return self.frame["predicted"].to_numpy()

    @property
    def scores(self) -> np.ndarray:
        return self.frame.select(r"^score_\d+$").to_numpy()

    @property
    def weights(self) -> np.ndarray:
        if "weight" in self.frame.columns:
            return self.frame["weight"].to_numpy()
        return np.ones(len(self.frame), dtype=int)

    @property
    def arrays(self) -> PredictionArrays:
        return PredictionArrays(self.truth, self.predicted, self.scores, self.weights)

    def line_groups(self, *columns: str) -> list[np.ndarray]:
        """The line numbers of each group of predictions, for slicing their arrays cheaply."""
        parts = self.frame.with_row_index("at").group_by(columns, maintain_order=True).agg("at")
        return [part.to_numpy() for part in parts["at"]]

    def by(self, *columns: str) -> Iterator["Predictions"]:
        return map(Predictions, self.frame.partition_by(columns, maintain_order=True))


def round_probabilities(probabilities: np.ndarray) -> np.ndarray:
    """Drop the last bits, in which maths libraries differ between CPUs.

    Small probabilities keep their relative precision and the largest is what they leave, so the
    order of near-certain cases survives.
    """
    rounded = probabilities.astype(np.float32).astype(float)
    largest = np.arange(len(rounded)), rounded.argmax(axis=1)
    rounded[largest] = 0
    rounded[largest] = 1 - rounded.sum(axis=1)
    return rounded
