"""Whether risks, scores and intervals stay right when patients are lost to follow-up.

python -m benchmarks.timed_coverage [--seed N] [--cohorts N] [--models KIND ...]
"""

import argparse

import numpy as np
import polars as pl
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from benchmarks.printing import print_table
from benchmarks.timed_scenarios import SCENARIOS, Scenario, predictors
from roughdx.evaluation.calibration import slope
from roughdx.evaluation.comparison import interval
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.fitting import fit_split, predict_split
from roughdx.evaluation.influence import figures
from roughdx.evaluation.metrics import METRICS
from roughdx.evaluation.observed import risk_interval
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.seeds import seed_for
from roughdx.evaluation.splits import cross_validation, each_split
from roughdx.models.model import Model
from roughdx.models.sections import Tuning
from roughdx.models.training import Training

FOLDS, REPEATS, FRESH_PER_FOLD = 5, 2, 2500
SCORES = ("brier", "auc", "sensitivity", "specificity")
CALIBRATION = ("observed_expected", "intercept", "slope")
FIGURES = ("risk", *SCORES, *CALIBRATION)


def true_figures(true_risk: np.ndarray, risks: np.ndarray) -> dict[str, float]:
    """How the models of the folds do on fresh patients. Each model has a line in both arrays."""
    has_event = np.repeat([True, False], true_risk.shape[1])
    areas = [
        roc_auc_score(has_event, np.tile(risk, 2), sample_weight=np.r_[true, 1 - true])
        for true, risk in zip(true_risk, risks, strict=True)
    ]
    odds, chances = logit(risks), np.r_[true_risk.ravel(), 1 - true_risk.ravel()]
    both_ways = np.repeat([True, False], risks.size), np.tile(risks.ravel(), 2)
    return {
        "risk": true_risk.mean(),
        "brier": (true_risk * (1 - true_risk) + (risks - true_risk) ** 2).mean(),
        "auc": float(np.mean(areas)),
        "sensitivity": np.average(risks > 0.5, weights=true_risk),
        "specificity": np.average(risks <= 0.5, weights=1 - true_risk),
        "observed_expected": true_risk.mean() / risks.mean(),
        "intercept": brentq(lambda shift: (expit(odds + shift) - true_risk).mean(), -5, 5),
        "slope": slope(*both_ways, chances),
    }


def one_cohort(scenario: Scenario, kind: str, seed: int) -> dict[str, float]:
    """Cross-validate a model on one cohort, and compare what would be reported with the truth."""
    rng = np.random.default_rng(seed)
    cases = scenario.draw(rng)
    training = Training(seed, Model.of("models.m", {"kind": kind}, {}), Tuning(folds=3))
    lines, true_risk, risks = [], [], []
    for split in each_split(cross_validation(cases, FOLDS, REPEATS, seed), cases):
        model = fit_split(training.build(cases, split.name), cases, split)
        lines.append(predict_split(model, cases, split))
        fresh = predictors(FRESH_PER_FOLD, rng)
        true_risk.append(scenario.true_risk(fresh))
        risks.append(model.predict_proba(fresh)[:, 1])
    held_out, outcome = Predictions(pl.concat(lines)), outcome_of(cases)
    truth = true_figures(np.array(true_risk), np.array(risks))

    risk = outcome.shares[1]
    reported = {"risk": (risk, *risk_interval(risk, cases.y, outcome.weights, cases.groups))}
    for name, estimate in estimates(held_out, cases, {key: METRICS[key] for key in SCORES}).items():
        reported[name] = (estimate.value, *interval(estimate))
    for name, figure in figures(held_out, cases, CALIBRATION, [1]).items():
        reported[name] = (figure.value, figure.low, figure.high)

    errors, highest = np.subtract(risks, true_risk), true_risk >= np.quantile(true_risk, 0.75)
    found = {
        "lost": 1 - outcome.known.mean(),
        "dependence found": outcome.censoring.is_dependent,
        "naive bias": cases.y.mean() - truth["risk"],
        "predicted bias": errors.mean(),
        "highest quarter's bias": errors[highest].mean(),
        "auc": reported["auc"][0],
        "skill": 1 - reported["brier"][0] / (risk * (1 - risk)),
        "auc above chance": reported["auc"][1] > 0.5,
    }
    for name, (value, low, high) in reported.items():
        found |= {
            f"{name} bias": value - truth[name],
            f"{name} covered": low <= truth[name] <= high,
        }
    return {name: float(value) for name, value in found.items()}


def simulate(scenario: Scenario, kind: str, cohorts: int, seed: int) -> dict[str, float]:
    """The mean of each finding over the cohorts, which all kinds of model share."""
    seeds = (seed_for(seed, scenario.name, number) for number in range(cohorts))
    return (
        pl.DataFrame([one_cohort(scenario, kind, seed) for seed in seeds]).mean().row(0, named=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cohorts", type=int, default=200, help="cohorts in each scenario")
    parser.add_argument("--models", nargs="+", default=["cox"])
    asked = parser.parse_args()
    biases = ["naive", "risk", "predicted", "highest quarter's", "brier", "auc"]
    tables = {
        "bias, in hundredths": [f"{name} bias" for name in biases],
        "coverage, in percent": [f"{name} covered" for name in FIGURES],
        "other findings, in percent": [
            "lost",
            "dependence found",
            "auc",
            "skill",
            "auc above chance",
        ],
    }
    for kind in asked.models:
        means = {
            scenario.name: simulate(scenario, kind, asked.cohorts, asked.seed)
            for scenario in SCENARIOS
        }
        for title, columns in tables.items():
            rows = [
                [name, *(f"{100 * found[column]:.1f}" for column in columns)]
                for name, found in means.items()
            ]
            print_table(f"{kind}: {title}", ["scenario", *columns], rows)


if __name__ == "__main__":
    main()
