"""From a fitted model to the bytes of its file."""

import json
from dataclasses import asdict, astuple
from typing import Any

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.likeness import spread
from roughdx.data.tables.new_cases import Schema
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.validation import validation_figures
from roughdx.methods.numerics.round_numbers import usual_range
from roughdx.models.distributions import distributions
from roughdx.models.export import as_onnx
from roughdx.models.metadata import About, sealed
from roughdx.models.model import Model
from roughdx.models.parts import baseline, columns_read, pipelines

_ROWS, _WIDEST = 100, 200


def graph_of(fitted: Any, model: Model, cases: Cases) -> Any:
    kinds = {
        label: candidate.kind
        for label, candidate in model.suited_to(cases).candidates(len(cases.y)).items()
    }
    kinds.setdefault("", next(iter(kinds.values())))
    exports = {label: kind.export for label, kind in kinds.items() if kind.export}
    return as_onnx(fitted, exports, len(cases.features))


def model_file(
    fitted: Any,
    model: Model,
    cases: Cases,
    provenance: dict[str, Any],
    held_out: Predictions | None = None,
) -> bytes:
    shares = reliance(fitted, cases.X)
    threshold = getattr(fitted, "threshold_", None)
    about = About(
        Schema.of(cases),
        cases.classes,
        threshold,
        cases.id,
        shares,
        provenance,
        rare=rare_values(fitted, cases.features),
        logged=logged_columns(fitted, cases.features),
        usual=usual_ranges(fitted, cases),
        follow_up=horizon_of(cases),
        development=development(held_out, cases) if held_out and shares.any() else {},
        distributions=distributions(cases, shares),
        **baseline(fitted),
    )
    graph, formula = graph_of(fitted, model, cases), formula_of(fitted, model, cases)
    if formula and formula["intercepts"]:  # So that the model can be updated term by term.
        del formula["reliance"]
        graph.metadata_props.add(key="equation", value=json.dumps(formula))
    return sealed(graph, about)


def development(held_out: Predictions, cases: Cases) -> dict[str, list[float]]:
    """Each cross-validated figure and its interval, without the digits in which CPUs differ."""
    return {
        name: [round(float(value), 6) + 0 for value in astuple(figure)]
        for name, figure in validation_figures(held_out, cases, outcome_of(cases)).items()
    }


def horizon_of(cases: Cases) -> dict[str, Any] | None:
    if cases.follow_up is None:
        return None
    return {"horizon": cases.follow_up.horizon} | asdict(cases.follow_up.wording)


def rare_values(fitted: Any, features: list[str]) -> dict[str, list[float]]:
    """The values of each attribute that the model, or a part of its blend, reads as missing."""
    rare: dict[str, set[float]] = {}
    for pipeline in pipelines(fitted).values():
        preparer = pipeline.preparer_
        for row, place in np.argwhere(~np.isnan(preparer.rare_)):
            name = features[preparer.columns_[place]]
            rare.setdefault(name, set()).add(float(preparer.rare_[row, place]))
    return {name: sorted(values) for name, values in rare.items()}


def logged_columns(fitted: Any, features: list[str]) -> list[str]:
    """The attributes of which the model takes a stated logarithm."""
    classifiers = [pipeline.classifier_ for pipeline in pipelines(fitted).values()]
    inherited = [name for classifier in classifiers for name in getattr(classifier, "logged", ())]
    return inherited + sorted(
        features[classifier.columns_[term.column]]
        for classifier in classifiers
        if getattr(classifier, "stated", None)
        for term in classifier.formula_.terms
        if term.test == "log"
    )


def usual_ranges(fitted: Any, cases: Cases) -> dict[str, list[float]]:
    """The range that nearly all patients had, for each number that the model reads."""
    ranges = {}
    for column in columns_read(fitted):
        known = ~np.isnan(values := cases.X[:, column])
        if not cases.levels[column] and (ends := usual_range(values[known], cases.groups[known])):
            ranges[cases.features[column]] = list(ends)
    return ranges


def formula_of(fitted: Any, model: Model, cases: Cases) -> dict[str, Any] | None:
    if not model.kind.formula:
        return None
    (only,) = pipelines(fitted).values()
    written = model.kind.formula(only, cases, model.is_tuned or model.selects)
    if written is None:
        return None
    shares = reliance(fitted, cases.X)
    # Without the last digits, in which CPUs differ.
    text = json.dumps(asdict(written) | {"reliance": shares.round(6).tolist()})
    return json.loads(text, parse_float=lambda number: float(f"{float(number):.9g}"))


def reliance(fitted: Any, X: np.ndarray) -> np.ndarray:
    """Shares that add up to one: how far the probabilities move when an attribute is left out.

    With very many attributes, all that the model reads count alike.
    """
    used, width = columns_read(fitted), X.shape[1]
    moved = np.zeros(width)
    if len(used) <= _WIDEST:
        rows = X[spread(len(X), _ROWS)]
        blanked = np.repeat(rows[None], len(used) + 1, axis=0)
        blanked[np.arange(len(used)), :, used] = np.nan
        scores = fitted.predict_proba(blanked.reshape(-1, width)).reshape(*blanked.shape[:2], -1)
        moved[used] = np.abs(scores[:-1] - scores[-1]).sum(axis=(1, 2))
    if not moved.any():
        moved[used] = 1
    return moved / (moved.sum() or 1)
