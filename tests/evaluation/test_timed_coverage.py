"""A short run of benchmarks/timed_coverage.py. Its bounds allow for the few cohorts."""

import numpy as np
import pytest

from benchmarks.timed_coverage import FIGURES, simulate
from benchmarks.timed_scenarios import Scenario

HARDEST = Scenario("hardest", 0.6, dependence=0.5, competing=True, patients=1500)


def test_the_simulated_risks_come_true_and_the_stated_share_is_lost():
    rng, large = np.random.default_rng(0), {"competing": True, "patients": 50_000}
    whole, lost = Scenario("", 0, **large), Scenario("", 0.6, dependence=0.5, **large)
    cases = whole.draw(rng)
    assert cases.y.mean() == pytest.approx(whole.true_risk(cases.X).mean(), abs=0.006)
    assert lost.draw(rng).follow_up.known.mean() == pytest.approx(0.4, abs=0.01)


def test_risks_are_unbiased_and_intervals_cover_with_most_patients_lost():
    found = simulate(HARDEST, "cox", cohorts=15, seed=0)
    assert found["naive bias"] < -0.1
    assert abs(found["risk bias"]) < 0.025 and abs(found["predicted bias"]) < 0.025
    assert np.mean([found[f"{name} covered"] for name in FIGURES]) >= 0.9


def test_a_predictor_of_censoring_alone_scores_chance():
    noise = Scenario("noise", 0.6, dependence=0.5, signal=False)
    found = simulate(noise, "logistic", cohorts=15, seed=0)
    assert found["auc"] == pytest.approx(0.5, abs=0.04) and found["skill"] < 0.005
