"""Simulated cohorts with follow-up, in which each patient's true risk is known.

Every hazard is constant in time, so a patient's chance of each ending has a closed form.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from roughdx.data.tables.cases import Cases
from roughdx.data.tables.timed import FollowUp

HORIZON = 5.0
# Log hazard ratios for one standard deviation of each of four normal predictors.
EVENT_EFFECTS = np.array([0.7, 0.5, -0.3, 0])
COMPETING_EFFECTS = np.array([0.3, 0, 0.4, 0])
EVENT_HAZARD, COMPETING_HAZARD = 0.08, 0.05


def chance_first(hazard: np.ndarray, other_hazards: np.ndarray) -> np.ndarray:
    """The chance that one ending comes before the horizon, and before any other."""
    total = hazard + other_hazards
    return hazard / total * -np.expm1(-total * HORIZON)


@dataclass(frozen=True)
class Scenario:
    """A kind of cohort.

    `censored` is the share of patients who are lost before the horizon. `dependence` is the log
    hazard ratio of being lost, for one standard deviation of the strongest predictor. Without
    `signal`, no predictor bears on either event.
    """

    name: str
    censored: float
    dependence: float = 0
    competing: bool = False
    signal: bool = True
    patients: int = 600

    def hazards(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each patient's hazards of the event and of the competing event."""
        return (
            EVENT_HAZARD * np.exp(self.signal * X @ EVENT_EFFECTS),
            self.competing * COMPETING_HAZARD * np.exp(self.signal * X @ COMPETING_EFFECTS),
        )

    def true_risk(self, X: np.ndarray) -> np.ndarray:
        return chance_first(*self.hazards(X))

    @cached_property
    def _censoring_hazard(self) -> float:
        X = predictors(50_000, np.random.default_rng(0))
        relative, others = np.exp(self.dependence * X[:, 0]), np.add(*self.hazards(X))
        return brentq(
            lambda hazard: chance_first(hazard * relative, others).mean() - self.censored, 0, 10
        )

    def draw(self, rng: np.random.Generator) -> Cases:
        X, rows = predictors(self.patients, rng), np.arange(self.patients)
        hazards = [self._censoring_hazard * np.exp(self.dependence * X[:, 0]), *self.hazards(X)]
        with np.errstate(divide="ignore"):
            times = rng.exponential(size=(3, self.patients)) / hazards
        follow_up = FollowUp(times.min(axis=0), times.argmin(axis=0), HORIZON)
        return Cases(
            X,
            follow_up.event.astype(int),
            groups=rows,
            rows=rows + 1,
            features=list("abcd"),
            levels=[None] * X.shape[1],
            classes=["no event", "event"],
            follow_up=follow_up,
        )


def predictors(patients: int, rng: np.random.Generator) -> np.ndarray:
    return rng.standard_normal((patients, len(EVENT_EFFECTS)))


SCENARIOS = (
    Scenario("None lost", 0),
    Scenario("30% lost", 0.3),
    Scenario("60% lost", 0.6),
    Scenario("60% lost, competing", 0.6, competing=True),
    Scenario("30% lost by risk", 0.3, dependence=0.5),
    Scenario("60% lost by risk", 0.6, dependence=0.5),
    Scenario("60% lost by risk, competing", 0.6, dependence=0.5, competing=True),
    Scenario("Noise, 60% lost", 0.6, signal=False),
    Scenario("Noise, 60% lost by a predictor", 0.6, dependence=0.5, signal=False),
)
