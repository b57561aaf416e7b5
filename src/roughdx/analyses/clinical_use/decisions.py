"""Decision curves: the net benefit of each model, of treating all and of treating none."""

from collections.abc import Mapping

import numpy as np

from roughdx.analyses.comparison.performance import MODEL, scheme_names
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import net_benefit
from roughdx.provenance.facts import Column, Table

RISKS = (1, 2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 70, 80, 90)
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


def decision_tables(
    study: str, outcome: Outcome, predictions: Mapping[str, Predictions], external: bool = False
) -> list[Table]:
    """Return the decision curves, or nothing if there are more than two classes."""
    if not outcome.is_binary:
        return []
    prefix, id_pattern = scheme_names(study, external)
    models, policies = Table(f"{prefix}decision", MODELS), Table(f"{prefix}policies", POLICIES)
    for model, held_out in predictions.items():
        positive, predicted_risk = held_out.truth == 1, held_out.scores[:, 1]
        for risk in RISKS:
            cells = {"model": model, "risk": risk / 100}
            cells["benefit"] = net_benefit(positive, predicted_risk, risk / 100)
            models.add(f"{id_pattern.format(model)}.decision.{risk}", cells, [f"model/{model}"])
    for policy, treated in (("all", 1), ("none", 0)):
        for risk in RISKS:
            cells = {"policy": f"Treat {policy}", "risk": risk / 100}
            cells["benefit"] = net_benefit(positive, np.full(len(positive), treated), risk / 100)
            inputs = ["external" if external else "cases"]
            policies.add(f"{id_pattern.format('decision')}.{policy}.{risk}", cells, inputs)
    return [models, policies]
