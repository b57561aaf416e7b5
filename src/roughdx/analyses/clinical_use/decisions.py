"""Decision curves: the net benefit of each model, of treating all and of treating none."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, scheme_names
from roughdx.analyses.follow_up.summary import estimator
from roughdx.evaluation.observed import net_benefits
from roughdx.evaluation.outcome import Outcome, TimedOutcome
from roughdx.evaluation.predictions import Predictions
from roughdx.provenance.facts import Column, Table

RISKS = (1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90)
# Guidelines that treat by the risk over some years name their thresholds to the percent.
TIMED_RISKS = (*range(1, 50), *range(50, 95, 5))
RISK = Column("Risk at which one would treat", "percent0")
NET = "Cases found, less false alarms weighted by the odds of {risk}, per case"
MODELS = {
    "model": MODEL,
    "risk": RISK,
    "benefit": Column("Net benefit", "number", NET + ", if {model} must give at least that risk."),
}
POLICIES = {
    "policy": Column("Policy", "name"),
    "risk": RISK,
    "benefit": Column("Net benefit", "number", NET + ", with the policy: {policy}."),
}


def risks_for(outcome: Outcome) -> Sequence[int]:
    """The risks, in percent, at which the decision curves have a point."""
    return TIMED_RISKS if isinstance(outcome, TimedOutcome) else RISKS


def _defined(columns: dict[str, Column], outcome: Outcome) -> dict[str, Column]:
    if not isinstance(outcome, TimedOutcome):
        return columns
    definition = f"{columns['benefit'].definition} The risk by the horizon among those treated is "
    definition += f"{estimator(outcome)}."
    return columns | {"benefit": replace(columns["benefit"], definition=definition)}


def decision_tables(
    study: str, outcome: Outcome, predictions: Mapping[str, Predictions], external: bool = False
) -> list[Table]:
    """Return the decision curves, or nothing if there are more than two classes."""
    if not outcome.is_binary:
        return []
    prefix, id_pattern = scheme_names(study, external)
    models = Table(f"{prefix}decision", _defined(MODELS, outcome))
    policies, risks = Table(f"{prefix}policies", _defined(POLICIES, outcome)), risks_for(outcome)
    for model, held_out in predictions.items():
        benefits = net_benefits(outcome, held_out, held_out.scores[:, 1], risks)
        for risk, benefit in zip(risks, benefits, strict=True):
            cells = {"model": model, "risk": risk / 100, "benefit": benefit}
            models.add(f"{id_pattern.format(model)}.decision.{risk}", cells, [f"model/{model}"])
    for policy, treated in (("all", 1), ("none", 0)):
        benefits = net_benefits(outcome, held_out, np.full(len(held_out.frame), treated), risks)
        for risk, benefit in zip(risks, benefits, strict=True):
            cells = {"policy": f"Treat {policy}", "risk": risk / 100, "benefit": benefit}
            inputs = ["external" if external else "cases"]
            policies.add(f"{id_pattern.format('decision')}.{policy}.{risk}", cells, inputs)
    return [models, policies]
