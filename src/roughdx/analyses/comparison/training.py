"""How the networks trained: their size, their work, and what a GA start changes."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, TRAINING_TEST
from roughdx.evaluation.comparison import training_difference
from roughdx.evaluation.estimates import Estimates
from roughdx.models.model import Model
from roughdx.models.sections import GA
from roughdx.provenance.facts import Column, Table

Notes = Mapping[str, list[dict[str, Any]]]
Settings = Mapping[str, Model]
NEAR = 1.1
ERROR = "Mean squared error on the training rows"

START = {
    "model": MODEL,
    "plain": MODEL,
    "epochs": Column(
        "Epochs from the GA start",
        "mean",
        f"Epochs until the training error of {{model}} is within {NEAR} times the larger of the "
        "two final errors; the mean over folds.",
    ),
    "plain_epochs": Column("Epochs from a random start", "mean", "The same count for {plain}."),
    "epochs_p": Column(
        "p for epochs", "p", f"{{epochs}} against {{plain_epochs}}, by {TRAINING_TEST}."
    ),
    "error": Column("Final error from the GA start", "error", ERROR + "; the mean over folds."),
    "plain_error": Column("Final error from a random start", "error", "The same for {plain}."),
    "error_p": Column(
        "p for final error", "p", f"{{error}} against {{plain_error}}, by {TRAINING_TEST}."
    ),
    "ga_cost": Column(
        "The GA's own work, in epochs",
        "count",
        "The extra work of {model} over {plain}, divided by the work of one epoch.",
    ),
}


def sampled(steps: int, points: int = 18) -> np.ndarray:
    """Step 0, then steps spaced evenly on a log scale."""
    return np.unique(np.r_[0, np.geomspace(1, steps, points).round()]).astype(int)


def curves_of(fits: list[dict[str, Any]], curve: str) -> np.ndarray:
    """Stack the folds' curves, padding one that stopped early with its last value."""
    longest = max(len(fit[curve]) for fit in fits)
    return np.array([np.pad(fit[curve], (0, longest - len(fit[curve])), "edge") for fit in fits])


def curve_table(study: str, notes: Notes, curve: str, step: str) -> Table:
    table = Table(
        curve,
        {
            "model": MODEL,
            "step": Column(step.capitalize(), "count"),
            "error": Column(
                "Training error", "error", f"{ERROR} after {step} {{step}}; the median over folds."
            ),
        },
    )
    for model, fits in notes.items():
        if all("loss_curve" in fit and curve in fit for fit in fits):
            median = np.median(curves_of(fits, curve), axis=0)
            for step_number in sampled(len(median) - 1):
                cells = {"model": model, "step": step_number, "error": median[step_number]}
                table.add(f"{study}.{model}.{curve}.{step_number}", cells, [f"model/{model}"])
    return table


def epochs_to(curves: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return the first epoch at which each curve reaches its target."""
    return (curves <= targets[:, None]).argmax(axis=1)


def differ_in_start(started: Model, plain: Model) -> bool:
    """Whether two models are the same network, with and without the GA, under a paper's trainer."""
    if (
        started.is_tuned
        or plain.is_tuned
        or (started.kind.name, plain.kind.name) != ("ga_bp", "bp")
    ):
        return False
    (ours,), (theirs,) = started.candidates().values(), plain.candidates().values()
    return (
        not ours.is_calibrated
        and tuple(section for section in ours.sections if not isinstance(section, GA))
        == theirs.sections
    )


def start_table(study: str, notes: Notes, estimated: Estimates, settings: Settings) -> Table:
    """Compare each model named `…ga_x` with its twin `…x`."""
    table = Table("ga_start", START)
    for model, fits in notes.items():
        plain = model.replace("ga_", "", 1)
        if plain not in notes or not differ_in_start(settings[model], settings[plain]):
            continue
        twins = notes[plain]
        ours, theirs = (curves_of(side, "loss_curve") for side in (fits, twins))
        target = NEAR * np.maximum(ours[:, -1], theirs[:, -1])
        extra = mean_note(fits, "work") / mean_note(twins, "work") - 1
        cells = {"model": model, "plain": plain, "ga_cost": extra * (theirs.shape[1] - 1)}
        for name, first, second in (
            ("epochs", epochs_to(ours, target), epochs_to(theirs, target)),
            ("error", ours[:, -1], theirs[:, -1]),
        ):
            gaps = first - second
            p = training_difference(gaps, estimated[model]["accuracy"].fold_count).p
            cells |= {name: first.mean(), f"plain_{name}": second.mean(), f"{name}_p": p}
        table.add(f"{study}.{model}.start", cells, [f"model/{model}", f"model/{plain}"])
    return table


def error_curves(study: str, notes: Notes) -> list[Table]:
    return [
        curve_table(study, notes, "loss_curve", "epoch"),
        curve_table(study, notes, "ga_curve", "generation"),
    ]


def mean_note(fits: list[dict[str, Any]], note: str) -> float:
    return float(np.mean([fit[note] for fit in fits]))
