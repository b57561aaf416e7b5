"""How often censoring is called dependent, and how far the weighted risk and scores then err.

Run `python benchmarks/censoring.py`. The risks that are scored are the true ones, so each error is
the weights' alone.
"""

import argparse
from dataclasses import dataclass

import numpy as np

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp
from roughdx.evaluation.fitting import prediction_lines
from roughdx.evaluation.influence import figures
from roughdx.evaluation.metrics.auc import auc
from roughdx.evaluation.outcome import TimedOutcome, outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.evaluation.splits import Split
from roughdx.methods.survival.incidence import aalen_johansen

HORIZON = 1.0


@dataclass(frozen=True)
class Scenario:
    """The first column is the log hazard of the event, and `tilt` times it that of censoring."""

    patients: int = 400
    width: int = 10
    rate: float = 0.9
    tilt: float = 0
    visits: int = 1
    others: str = "normal"
    is_tied: bool = False
    has_short_site: bool = False

    def draw(self, seed: int) -> Cases:
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(self.patients, self.width))
        event = rng.exponential(np.exp(-X[:, 0]))
        censoring = rng.exponential(np.exp(-self.tilt * X[:, 0]) / self.rate)
        site = rng.integers(2, size=self.patients) if self.has_short_site else None
        if site is not None:
            censoring = np.where(site, rng.uniform(0.2, 0.6, self.patients), 2)
        if self.is_tied:
            event, censoring = np.ceil(4 * event) / 4, np.ceil(4 * censoring) / 4
        rest = X[:, 1:]
        X[:, 1:] = {
            "normal": rest,
            "rare": rest > 2,
            "skewed": np.where(rng.random(rest.shape) < 0.02, np.nan, np.exp(2 * rest)),
            "correlated": rest + 2 * X[:, :1],
        }[self.others]
        groups = np.repeat(np.arange(self.patients), self.visits)
        status = (event <= censoring).astype(int)
        follow_up = FollowUp(np.minimum(event, censoring), status, HORIZON, site)[groups]
        return Cases(
            X=X[groups],
            y=follow_up.event.astype(int),
            groups=groups,
            rows=np.arange(len(groups)) + 1,
            features=[f"x{column}" for column in range(self.width)],
            levels=[None] * self.width,
            classes=["no", "yes"],
            follow_up=follow_up,
        )


SCENARIOS = {
    "Independent": Scenario(),
    "Independent, heavy": Scenario(rate=2),
    "100 patients, 1,000 columns": Scenario(patients=100, width=1000),
    "Rare findings": Scenario(width=30, others="rare"),
    "Skewed, with missing cells": Scenario(width=20, others="skewed"),
    "Correlated columns": Scenario(width=20, others="correlated"),
    "Four rows a patient": Scenario(patients=150, visits=4),
    "Four distinct times": Scenario(is_tied=True),
    "The sicker leave a little sooner": Scenario(tilt=0.3),
    "The sicker leave much sooner": Scenario(tilt=0.8),
    "The same, among 300 columns": Scenario(tilt=0.8, width=300),
    "The healthier leave much sooner": Scenario(tilt=-0.8),
    "One of two sites never reaches the horizon": Scenario(has_short_site=True),
}


def true_risk(log_hazard: np.ndarray) -> np.ndarray:
    return -np.expm1(-HORIZON * np.exp(log_hazard))


def true_values() -> dict[str, float]:
    risk = true_risk(np.random.default_rng(0).normal(size=1_000_000))
    both = np.repeat([True, False], len(risk)), np.tile(risk, 2), np.r_[risk, 1 - risk]
    return {"risk": risk.mean(), "auc": auc(*both), "brier": (risk * (1 - risk)).mean()}


def measure(cases: Cases, truth: dict[str, float]) -> dict[str, float]:
    outcome, risk = outcome_of(cases), true_risk(cases.X[:, 0])
    assert isinstance(outcome, TimedOutcome)
    everyone = Split(1, 1, np.arange(0), np.arange(len(risk)))
    lines = prediction_lines(cases, everyone, np.c_[1 - risk, risk], None, outcome)
    plain = aalen_johansen(outcome.follow_up.time, outcome.follow_up.status).at(HORIZON)
    measured = {
        "censored": 1 - outcome.known.mean(),
        "called dependent": outcome.censoring.is_dependent,
        "Kaplan-Meier's bias": plain - truth["risk"],
        "risk's bias": outcome.shares[1] - truth["risk"],
    }
    for name, figure in figures(Predictions(lines), cases, ("auc", "brier")).items():
        measured[f"{name} bias"] = figure.value - truth[name]
        measured[f"{name} covered"] = figure.low <= truth[name] <= figure.high
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=400)
    tables, truth = parser.parse_args().tables, true_values()
    for place, (name, scenario) in enumerate(SCENARIOS.items()):
        runs = [measure(scenario.draw(place * tables + seed), truth) for seed in range(tables)]
        means = {key: 100 * np.mean([run[key] for run in runs]) for key in runs[0]}
        if not place:
            print("In percent:", " | ".join(means))
        print(f"| {name} |", " | ".join(f"{mean:z.1f}" for mean in means.values()), "|")


if __name__ == "__main__":
    main()
