"""The threads, memory and time that a step asks a scheduler for.

They are estimates from the table's size, with a wide margin. No result depends on them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import ceil, log2, sqrt
from typing import Any

from roughdx.candidates import members
from roughdx.catalog import KINDS
from roughdx.config import plain
from roughdx.planning.shape import Shape
from roughdx.provenance.keys import Step

MOST_THREADS = 8
# A worker takes seconds to start, so it must have this much to do.
SECONDS_PER_THREAD = 30
MARGIN = 5


@dataclass(frozen=True)
class Needs:
    seconds: float
    worker_mb: float
    threads: int = 1

    def megabytes(self, threads: int) -> int:
        """With several workers, the job that collects their models is a process too."""
        return ceil(self.worker_mb * (threads + (threads > 1)))

    def minutes(self, threads: int) -> int:
        return 10 + ceil(MARGIN * self.seconds / threads / 60)


def needs_of(step: Step, shape: Shape | None) -> Needs:
    if shape is None:  # The report has aggregates only.
        return Needs(30, 1500)
    design = plain(step.inputs["splits"].params) if "splits" in step.inputs else {}
    settings, cells = plain(step.params), shape.rows * shape.inputs
    splits = design.get("folds", 1) * design.get("repeats", 1)
    predicted = shape.rows * sum(_repeats(one) for one in step.inputs.values())
    memory = 800 + (100 * cells + 100 * predicted * shape.classes) / 1e6
    seconds = 2e-6 * cells + 1e-5 * predicted
    if step.rule.startswith("train_"):
        seconds += (splits + 1) * _model_seconds(settings, shape)
        trees = max(one.get("trees", 0) for one in members(settings).values())
        memory += trees * shape.rows * shape.classes * 200 / 1e6
        threads = min(int(seconds / SECONDS_PER_THREAD), splits + 1, MOST_THREADS)
        return Needs(seconds, memory, max(threads, 1))
    return Needs(seconds + _other_seconds(step, settings, design, shape), memory)


def _repeats(step: Step) -> int:
    """How often a step predicts each row."""
    trained = step.rule.startswith("train_")
    return plain(step.inputs["splits"].params)["repeats"] if trained else 1


def _other_seconds(
    step: Step, settings: Mapping[str, Any], design: Mapping[str, Any], shape: Shape
) -> float:
    folds = design.get("folds", 1)
    match step.rule:
        case "measure_cells":
            return 0.3 * shape.rows
        case "select_reduct":
            return folds * design["repeats"] * _reduct_seconds(settings, shape)
        case "explain_reduct":
            return 7 * _reduct_seconds({**settings, "search": "genetic"}, shape)
        case "explain_rules":
            return _model_seconds(settings, shape)
        case "compare_trainers":
            return 30 * folds * _model_seconds({**settings, "trainer": "momentum"}, shape)
        case "learning_curve":
            fits = settings["pool"] // settings["step"] * settings["draws"]
            return fits * _model_seconds(settings, replace(shape, rows=settings["pool"]))
        case "rank_components":
            size = min(settings["components"], shape.inputs)
            fits = (folds * settings["repeats"] + 1) * len(settings["rankings"]) * size
            pca = folds * settings["repeats"] * 1e-8 * shape.inputs**2 * (shape.rows + shape.inputs)
            return pca + fits * _model_seconds(settings, replace(shape, inputs=size))
        case "score_external":
            return 1e-3 * shape.rows * len(step.inputs)
    return 0


def _model_seconds(settings: Mapping[str, Any], shape: Shape) -> float:
    """One fit of a model, with any inner folds."""
    each = sum(_fit_seconds(one, shape) for one in members(settings, shape.rows).values())
    return each * settings.get("folds", 1)


def _fit_seconds(settings: Mapping[str, Any], shape: Shape) -> float:
    kind, rows, inputs = settings["kind"], shape.rows, shape.inputs
    used = {key: settings[key] for key in KINDS[kind].keys}
    seconds = 0.003 + 1e-7 * rows * inputs
    # In passes of a weight over a row. The GA's are in single precision.
    passes = 3 * used.get("epochs", 0) * (10 if used.get("trainer") == "sequential" else 1)
    passes += used.get("population", 0) * used.get("generations", 0) / 2
    weights = shape.weights(used.get("hidden", 10))
    if used.get("trainer") == "levenberg_marquardt":
        passes += min(used["epochs"], 200) * weights
    seconds += 6e-11 * passes * rows * weights
    if kind == "svm":
        seconds += 1e-9 * rows**2 * (inputs + 20)
    if kind == "rule_network":
        seconds += 1e-7 * rows**2 * sqrt(inputs)
    if kind == "random_forest":
        seconds += used["trees"] * (1e-3 + 6e-8 * rows * log2(rows) * sqrt(inputs))
    if kind == "boosting":
        levels = used["rounds"] * (shape.classes - 1) * used["depth"]
        seconds += levels * (5e-4 + 3e-9 * rows * inputs) / 3
    return seconds + (_reduct_seconds(settings, shape) if settings["inputs"] == "reduct" else 0)


def _reduct_seconds(settings: Mapping[str, Any], shape: Shape) -> float:
    tried = settings["search_population"] * settings["search_generations"]
    return (
        1e-9 * shape.rows * shape.attributes * (tried if settings["search"] == "genetic" else 200)
    )
