"""The figures by which a model on new patients is compared with its development."""

from dataclasses import astuple

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.evaluation.calibration_figures import calibration_figures
from roughdx.evaluation.comparison import Difference, interval, patient_variance
from roughdx.evaluation.estimates import estimates, patient_codes
from roughdx.evaluation.influence import Figure, figures
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.observed import net_benefits
from roughdx.evaluation.outcome import Outcome
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.usefulness import benefits

RISKS = (5, 10, 20, 30, 50)
_METRICS = ("auc", "brier", "sensitivity", "specificity", "precision", "accuracy")
_CALIBRATION = ("observed_expected", "intercept", "slope")


def validation_figures(
    predictions: Predictions, cases: Cases, outcome: Outcome
) -> dict[str, Figure]:
    """Discrimination, calls, calibration and net benefit. An undefined figure is left out.

    With more than two classes, each has its own calibration, as in `intercept.2`.
    """
    with np.errstate(all="ignore"):
        found = _metrics(predictions, cases)
        if outcome.is_binary:
            found |= calibration_figures(predictions, cases, outcome, _CALIBRATION, 1)
            found |= _net_benefits(predictions, cases, outcome)
        else:
            found |= figures(predictions, cases, ("observed_expected", "slope"), outcome.scored)
            for label in outcome.scored:
                shift = figures(predictions, cases, ["intercept"], [label])["intercept"]
                found[f"intercept.{label + 1}"] = shift
    return {name: figure for name, figure in found.items() if np.isfinite(astuple(figure)).all()}


def _metrics(predictions: Predictions, cases: Cases) -> dict[str, Figure]:
    if len(predictions.line_groups("repeat", "fold")) == 1:
        return figures(predictions, cases, _METRICS)
    metrics = {name: METRICS[name] for name in _METRICS}
    return {
        name: Figure(score.value, *interval(score, metrics[name].lowest, metrics[name].highest))
        for name, score in estimates(predictions, cases, metrics).items()
    }


def _net_benefits(predictions: Predictions, cases: Cases, outcome: Outcome) -> dict[str, Figure]:
    """The net benefit of the model and of treating all, at each of `RISKS`."""
    patients, found = patient_codes(predictions, cases), {}
    positive, weights = predictions.truth == 1, predictions.weights
    policies = {"net_benefit": predictions.scores[:, 1], "treat_all": np.ones(len(positive))}
    for policy, probability in policies.items():
        values = net_benefits(outcome, predictions, probability, RISKS)
        for percent, value in zip(RISKS, values, strict=True):
            gains = benefits(positive, probability, percent / 100)
            influence = np.bincount(patients, weights * (gains - value)) / weights.sum()
            error = np.sqrt(patient_variance(influence))
            ends = Difference(value, error, len(influence) - 1).ends()
            found[f"{policy}.{percent}"] = Figure(value, *ends)
    return found
