"""How each trainer converges, with and without the GA start."""

import numpy as np
import polars as pl

from roughdx.analyses.comparison.performance import ACCURACY, MODEL, TRAINING_TEST
from roughdx.analyses.comparison.training import ERROR, sampled
from roughdx.analyses.trainers.protocol import Fits
from roughdx.evaluation.comparison import holm, training_difference
from roughdx.evaluation.predicted_classes import accuracy_cells
from roughdx.provenance.facts import Column, Table

TITLES = {
    "gradient": "Gradient descent",
    "momentum": "Momentum",
    "sequential": "Sequential",
    "adaptive": "Adaptive rate",
    "levenberg_marquardt": "Levenberg–Marquardt",
    "ga": "GA start",
    "random": "Random start",
}
ABOUT = {"trainer": Column("Trainer", "name"), "start": Column("Start", "name")}
CURVES = ABOUT | {
    "step": Column("Epoch", "count"),
    "error": Column(
        "Training error", "error", ERROR + " after epoch {step}; the median over folds."
    ),
}
RESULTS = (
    ABOUT
    | ACCURACY
    | {
        "model": MODEL,
        "hidden": Column("Hidden nodes", "mean", "The mean over folds."),
        "error": Column("Final error", "error", ERROR + "; the mean over folds."),
        "p": Column(
            "Adjusted p",
            "p",
            f"{{error}} against the final error from a random start, by {TRAINING_TEST}, with "
            "Holm's adjustment over the trainers.",
        ),
        "work": Column(
            "Work, millions", "mean", "Visits of a weight for a row, the GA's included."
        ),
    }
)


def trainer_tables(study: str, model: str, calls: pl.DataFrame, fits: Fits) -> list[Table]:
    losses = {
        key: np.array([fit.loss_curve_ for fit in networks]) for key, networks in fits.items()
    }
    started = [key for key in fits if key[1] == "ga"]
    gaps = (losses[key][:, -1] - losses[key[0], "random"][:, -1] for key in started)
    tests = [training_difference(gap, calls["fold"].n_unique()).p for gap in gaps]
    adjusted = dict(zip(started, holm(tests), strict=True))
    results, curves = Table("trainers", RESULTS), Table("trainer_curves", CURVES)
    for (trainer, start), loss in losses.items():
        prefix, picked = f"{study}.trainers.{trainer}.{start}", {"trainer": trainer, "start": start}
        about = {"trainer": TITLES[trainer], "start": TITLES[start]}
        cells = accuracy_cells(calls.filter(**picked)) | {
            "model": model,
            "hidden": np.mean([fit.n_hidden_ for fit in fits[trainer, start]]),
            "error": loss[:, -1].mean(),
            "p": adjusted.get((trainer, start)),
            "work": np.mean([fit.work_ for fit in fits[trainer, start]]) / 1e6,
        }
        results.add(prefix, about | cells, ["cases", "splits"], calls=picked)
        for step in sampled(loss.shape[1] - 1):
            cells = {"step": step, "error": np.median(loss[:, step])}
            curves.add(f"{prefix}.{step}", about | cells, ["cases", "splits"])
    return [results, curves]
