"""Refuse a table that is too large for a method, before any job starts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from roughdx import limits
from roughdx.candidates import members
from roughdx.catalog import KINDS
from roughdx.config import plain
from roughdx.errors import RoughdxError
from roughdx.planning.shape import Shape
from roughdx.provenance.keys import Step

# The method, what is counted, the count, the limit, and the alternative.
Limit = tuple[str, str, int, int, str]


def require_within_limits(steps: list[Step], shapes: dict[str, Shape]) -> None:
    """Every fault is named at once."""
    faults = dict.fromkeys(
        f"params.yaml: studies.{step.study}: {_user(step)}: {method} takes at most {limit:,} "
        f"{what}, and here there are {count:,}. {alternative}"
        for step in steps
        if "kind" in plain(step.params)
        for method, what, count, limit, alternative in _limits(step, shapes[step.study])
        if count > limit
    )
    if faults:
        raise RoughdxError("\n".join(faults))


def _user(step: Step) -> str:
    home = next(key for key in step.params if key.endswith(".kind")).removesuffix(".kind")
    experiments = {"compare_trainers": "trainers", "rank_components": "ranking"}
    where = f" in {experiments[step.rule]}" if step.rule in experiments else ""
    return f"model {home.rpartition('.')[2]}{where}"


def _limits(step: Step, shape: Shape) -> Iterator[Limit]:
    settings = plain(step.params)
    if step.rule == "compare_trainers":
        settings["trainer"] = "levenberg_marquardt"
    if step.rule == "rank_components":
        shape = replace(shape, inputs=min(shape.inputs, settings["components"]))
    rows = shape.rows
    if step.rule == "learning_curve":
        (named,) = settings["features"].values()
        shape = replace(shape, rows=settings["pool"], inputs=len(named) if named else shape.inputs)
    for one in members(settings, rows).values():
        # The size of a reduct is not known yet, so there the fit itself checks the width.
        yield from _of_model(one, replace(shape, inputs=0) if one["inputs"] == "reduct" else shape)


def _of_model(settings: dict[str, Any], shape: Shape) -> Iterator[Limit]:
    if settings["kind"] == "svm":
        instead = "Use the kind boosting, logistic or bp."
        yield "a kernel SVM", "rows", shape.rows, limits.SVM_MAX_ROWS, instead
    if settings["kind"] == "union_core":
        instead = "Use one reduct: {kind: bp, inputs: reduct}."
        most = limits.ALL_REDUCTS_MAX_ATTRIBUTES
        yield "the search for all reducts", "inputs", shape.inputs, most, instead
    if settings["kind"] == "rule_network":
        instead = "Use the kind boosting, or {kind: bp, inputs: reduct}."
        yield "rule induction", "rows", shape.rows, limits.RULES_MAX_ROWS, instead
        yield "rule induction", "inputs", shape.inputs, limits.RULES_MAX_ATTRIBUTES, instead
    if (
        settings.get("trainer") == "levenberg_marquardt"
        and "trainer" in KINDS[settings["kind"]].keys
    ):
        method, weights = "Levenberg–Marquardt", shape.weights(settings["hidden"])
        instead = "Use the trainer adaptive or momentum, and leave out `trainers`."
        yield method, "rows", shape.rows, limits.LM_MAX_ROWS, instead
        yield method, "weights", weights, limits.LM_MAX_WEIGHTS, instead
