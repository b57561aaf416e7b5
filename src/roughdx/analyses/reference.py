"""What each model gains over the one that the clinic uses now."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from roughdx.analyses.clinical_use.decisions import RISK, RISKS
from roughdx.analyses.comparison.performance import MODEL, TEST, ends, with_ends
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.comparison import ALPHA, difference, holm, holm_intervals
from roughdx.evaluation.estimates import estimates, merit
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.metrics.metric import Metric, Tested, ratio_influence
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import benefits
from roughdx.models.kinds.no_skill import NO_SKILL
from roughdx.provenance.facts import Column, Table

BY = f"By {TEST}, for this model alone."
GAINS = {
    "model": MODEL,
    "reference": Column("Reference", "model"),
    "risk": replace(
        RISK,
        definition="The decision curves' risk that is nearest to the one that a stated cost of a "
        "miss implies, or else to the table's share of positive cases.",
    ),
    **with_ends(
        "brier",
        Column("Brier score gained", "error", "That of {reference}, less that of {model}."),
        BY,
    ),
    **with_ends(
        "auc", Column("AUC gained", "number", "That of {model}, less that of {reference}."), BY
    ),
    **with_ends(
        "benefit",
        Column(
            "Net benefit gained",
            "number",
            "That of {model} less that of {reference}, treating from {risk}.",
        ),
        BY,
    ),
    "score": Column("Judged by", "name"),
    **with_ends(
        "adjusted",
        Column("Gain that is judged", "error", "The gain in {score} over {reference}."),
        f"By {TEST}, at the level of its step in Holm's adjustment over the models.",
    ),
    "p": Column(
        "Adjusted p", "p", f"For the {{score}}, by {TEST}, with Holm's adjustment over the models."
    ),
    "verdict": Column("Verdict", "text", f"Clear if the adjusted p, here {{p}}, is below {ALPHA}."),
}


def _net_benefit(risk: float) -> Metric:
    def each(tested: Tested) -> np.ndarray:
        return benefits(tested.truth == 1, tested.scores[:, 1], risk)

    return replace(
        METRICS["brier"],
        measure=lambda tested: each(tested).mean(),
        influence=lambda tested: ratio_influence(each(tested)),
    )


def gain_table(
    study: str,
    cases: Cases,
    predictions: Mapping[str, Predictions],
    reference: str,
    primary: str,
    miss_cost: float | None,
) -> Table:
    metrics = {name: METRICS[name] for name in ("brier", "auc")}
    about: dict[str, object] = {"reference": reference}
    judged, homes = primary if primary in metrics else "brier", {name: name for name in metrics}
    if len(cases.classes) == 2:
        wanted = 100 * (1 / (1 + miss_cost) if miss_cost else cases.y.mean())
        risk = min(RISKS, key=lambda one: abs(one - wanted))
        metrics["benefit"], homes["benefit"] = _net_benefit(risk / 100), f"decision.{risk}.benefit"
        about |= {"risk": risk / 100}
    merits = {}
    for model, made in predictions.items():
        own = estimates(made, cases, metrics)
        merits[model] = own | {"brier": merit(own, "brier")}
    gains = {
        model: {name: difference(own[name], merits[reference][name]) for name in metrics}
        for model, own in merits.items()
        if model not in (reference, NO_SKILL)
    }
    tests = [of_model[judged] for of_model in gains.values()]
    adjusted = dict(zip(gains, holm([test.p for test in tests]), strict=True))
    intervals = dict(zip(gains, holm_intervals(tests), strict=True))
    table, everyone = Table("gains", GAINS), [f"model/{model}" for model in predictions]
    for model in sorted(gains, key=lambda one: -round(gains[one][judged].value, 12)):
        cells = {"model": model, **about, "score": METRICS[judged].label, "p": adjusted[model]}
        for name, gain in gains[model].items():
            cells |= {name: gain.value} | ends(name, gain.low, gain.high)
        cells |= {"adjusted": gains[model][judged].value} | ends("adjusted", *intervals[model])
        side = "clearly better" if gains[model][judged].value > 0 else "clearly worse"
        cells["verdict"] = side if adjusted[model] < ALPHA else "no clear difference"
        uses = [f"{study}.{one}.{home}" for home in homes.values() for one in (model, reference)]
        table.add(f"{study}.{model}.gain", cells, everyone, uses)
    return table
