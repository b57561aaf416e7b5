"""What each model gains over the one that the clinic uses now."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from roughdx.analyses.clinical_use.decisions import RISK, risks_for
from roughdx.analyses.comparison.performance import (
    MODEL,
    TEST,
    ends,
    scheme_names,
    weighted,
    with_ends,
)
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import ALPHA, difference, holm, holm_intervals
from roughdx.evaluation.estimates import estimates, merit, single_set_estimates
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, PredictionArrays
from roughdx.evaluation.observed import net_benefits
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import benefits
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.models.model import Model
from roughdx.privacy import published_count
from roughdx.provenance.facts import Column, Table

EXTERNAL_TEST = "a paired t-test on the external patients"
MISSING = {
    "model": MODEL,
    "cases": Column("Cases", "count", "The cases that were tested."),
    "missing": Column(
        "Cases with the reference filled in",
        "count",
        "Of {cases} cases, those that lack a column which {model} reads. The value is filled in "
        "from the training rows, which can make the reference easier to beat.",
    ),
    "share": Column("Share filled in", "percent0", "{missing} of {cases} cases."),
}


def _gain_columns(test: str, score: str) -> dict[str, Column]:
    alone = f"By {test}, for this model alone."
    return {
        "model": MODEL,
        "reference": Column("Reference", "model"),
        "risk": replace(
            RISK,
            definition="The decision curves' risk that is nearest to the one that a stated cost "
            "of a miss implies, or else to the table's share of positive cases.",
        ),
        **with_ends(
            "brier",
            Column("Brier score gained", "error", "That of {reference}, less that of {model}."),
            alone,
        ),
        **with_ends(
            "auc",
            Column("AUC gained", "number", "That of {model}, less that of {reference}."),
            alone,
        ),
        **with_ends(
            "benefit",
            Column(
                "Net benefit gained",
                "number",
                "That of {model} less that of {reference}, treating from {risk}.",
            ),
            alone,
        ),
        "score": Column("Judged by", "name"),
        **with_ends(
            "adjusted",
            Column(f"{score} gained, adjusted", "error", "The gain in {score} over {reference}."),
            f"By {test}, at the level of its step in Holm's adjustment over the models.",
        ),
        "p": Column(
            "Adjusted p",
            "p",
            f"For the {{score}}, by {test}, with Holm's adjustment over the models.",
        ),
        "verdict": Column(
            "Verdict", "text", f"Clear if the adjusted p, here {{p}}, is below {ALPHA}."
        ),
    }


def _net_benefit(risk: float) -> Metric:
    def per_case(arrays: PredictionArrays) -> np.ndarray:
        return benefits(arrays.truth == 1, arrays.scores[:, 1], risk)

    return replace(
        METRICS["brier"],
        measure=lambda arrays: arrays.mean(per_case(arrays)),
        influence=lambda arrays: arrays.influence(per_case(arrays)),
    )


def gain_table(
    study: str,
    cases: Cases,
    predictions: Mapping[str, Predictions],
    reference: str,
    primary: str,
    miss_cost: float | None,
    external: bool = False,
) -> Table:
    """Compare each model with the reference, with Holm's adjustment over the models."""
    prefix, id_pattern = scheme_names(study, external)
    estimate = single_set_estimates if external else estimates
    metrics = {name: METRICS[name] for name in ("brier", "auc")}
    about: dict[str, object] = {"reference": reference}
    judged, fact_names = (
        primary if primary in metrics else "brier",
        {name: name for name in metrics},
    )
    if (outcome := outcome_of(cases)).is_binary:
        wanted = 100 * (1 / (1 + miss_cost) if miss_cost else outcome.shares[1])
        risk = min(risks_for(outcome), key=lambda percent: abs(percent - wanted))
        metrics["benefit"], fact_names["benefit"] = (
            _net_benefit(risk / 100),
            f"decision.{risk}.benefit",
        )
        about |= {"risk": risk / 100}
    merits = {}
    for model, held_out in predictions.items():
        estimated = estimate(held_out, cases, metrics)
        merits[model] = estimated | {"brier": merit(estimated, "brier")}
    gains = {
        model: {
            name: difference(estimates_of_model[name], merits[reference][name]) for name in metrics
        }
        for model, estimates_of_model in merits.items()
        if model not in (reference, NO_SKILL)
    }
    if isinstance(outcome, TimedOutcome):
        # The decision curves estimate the risk among those treated, and a gain is their gap.
        on_curve = {
            model: net_benefits(outcome, held_out, held_out.scores[:, 1], [risk])[0]
            for model, held_out in predictions.items()
        }
        for model, of_model in gains.items():
            gap = on_curve[model] - on_curve[reference]
            of_model["benefit"] = replace(of_model["benefit"], value=gap)
    tests = [of_model[judged] for of_model in gains.values()]
    adjusted = dict(zip(gains, holm([test.p for test in tests]), strict=True))
    intervals = dict(zip(gains, holm_intervals(tests), strict=True))
    table = Table(
        f"{prefix}gains", _gain_columns(EXTERNAL_TEST if external else TEST, METRICS[judged].label)
    )
    table.columns |= {
        name: weighted(table.columns[name], outcome) for name in ("brier", "auc", "adjusted")
    }
    inputs = [f"model/{model}" for model in predictions]
    for model in sorted(gains, key=lambda name: -round(gains[name][judged].value, 12)):
        cells = {"model": model, **about, "score": METRICS[judged].label, "p": adjusted[model]}
        for name, gain in gains[model].items():
            cells |= {name: gain.value} | ends(name, gain.low, gain.high)
        cells |= {"adjusted": gains[model][judged].value} | ends("adjusted", *intervals[model])
        side = "clearly better" if gains[model][judged].value > 0 else "clearly worse"
        cells["verdict"] = side if adjusted[model] < ALPHA else "no clear difference"
        uses = [
            f"{id_pattern.format(name)}.{fact}"
            for fact in fact_names.values()
            for name in (model, reference)
        ]
        table.add(f"{id_pattern.format(model)}.gain", cells, inputs, uses)
    return table


def missing_reference(study: str, cases: Cases, reference: Model, external: bool = False) -> Table:
    """Count the cases that lack a column which the reference, such as a score, reads by name."""
    prefix, id_pattern = scheme_names(study, external)
    table = Table(f"{prefix}reference_missing", MISSING)
    if columns := reference.scope.columns:
        lacking = np.isnan(cases.X[:, cases.columns(columns, "reference")]).any(axis=1)
        count = published_count(int(lacking.sum()), cases.groups)
        cells = {"model": reference.name, "cases": len(lacking), "missing": count}
        cells["share"] = None if isinstance(count, str) else lacking.mean()
        inputs = ["external" if external else "cases"]
        table.add(f"{id_pattern.format(reference.name)}.filled_in", cells, inputs)
    return table
