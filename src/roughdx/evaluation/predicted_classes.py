"""An experiment's predicted classes: `repeat, fold, row, truth, predicted`, and its own keys."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.estimates import Estimate, estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split

PREDICTED_CLASSES = "predicted_classes.parquet"
RIGHT = (pl.col("truth") == pl.col("predicted")).alias("right")


def classes_on(cases: Cases, split: Split, predicted: np.ndarray, **keys: Any) -> pl.DataFrame:
    columns = {"row": cases.rows[split.test], "truth": cases.y[split.test], "predicted": predicted}
    keys |= {"repeat": split.repeat, "fold": split.fold}
    # polars takes longer to repeat a scalar than a small model takes to fit.
    return pl.DataFrame(columns | {name: [key] * len(predicted) for name, key in keys.items()})


def load_classes(folder: Path) -> pl.DataFrame:
    return pl.read_parquet(folder / PREDICTED_CLASSES, glob=False)


def accuracy_cells(calls: pl.DataFrame) -> dict[str, Any]:
    correct = calls.select(RIGHT.sum()).item()
    return {"accuracy": correct / len(calls), "correct": correct, "predictions": len(calls)}


def fold_accuracies(calls: pl.DataFrame) -> np.ndarray:
    return (
        calls.group_by("repeat", "fold", maintain_order=True).agg(RIGHT.mean())["right"].to_numpy()
    )


def accuracy_estimate(calls: pl.DataFrame, cases: Cases) -> Estimate:
    scores = {f"score_{k}": (pl.col("predicted") == k) * 1.0 for k in range(len(cases.classes))}
    predictions = Predictions(calls.with_columns(**scores))
    return estimates(predictions, cases, {"accuracy": METRICS["accuracy"]})["accuracy"]
