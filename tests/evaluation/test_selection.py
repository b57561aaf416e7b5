"""The correction of a winner's skill for its having been picked."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.sweeps import SCENARIOS, Scenario, SimulatedStudy, simulate
from roughdx.evaluation.estimates import Estimate
from roughdx.evaluation.selection import draw_folds, out_of_bag, select


def merit(folds):
    influence = (folds - folds.mean()).ravel() / folds.size
    return Estimate(
        folds.mean(), folds.mean(axis=1), influence, 200, 30, True, folds.shape[1], folds.ravel()
    )


NO_SKILL = merit(np.full((3, 10), -0.25))


def noisy_tries(count, seed=0):
    rng = np.random.default_rng(seed)
    return {f"try {index}": merit(rng.normal(-0.2, 0.02, (3, 10))) for index in range(count)}


def test_the_draws_agree_with_a_plain_loop():
    gains = np.random.default_rng(1).normal(size=(6, 2, 5))
    expected = []
    for repeat in range(2):
        for counts in draw_folds(5, repeat):
            best = max(gains[:, repeat], key=lambda folds: np.repeat(folds, counts).mean())
            expected.append([best[counts == 0].mean(), gains[0, repeat, counts == 0].mean()])
    assert np.transpose(out_of_bag(gains)) == pytest.approx(np.array(expected))


def test_the_order_of_the_tries_does_not_matter():
    tries = noisy_tries(20)
    tries |= {f"copy of {name}": estimate for name, estimate in tries.items()}
    forwards = select(tries, NO_SKILL, 0, "try 3")
    backwards = select(dict(reversed(tries.items())), NO_SKILL, 0, "try 3")
    assert (forwards, forwards.winner) == (backwards, backwards.winner)
    assert forwards.low < forwards.corrected < forwards.skill


def test_nothing_is_taken_off_a_lone_try_or_a_plain_winner():
    alone = select(noisy_tries(1), NO_SKILL, 0, "try 0")
    assert (alone.corrected, alone.gain) == (alone.skill, None)
    picked = select(noisy_tries(9) | {"good": merit(np.full((3, 10), -0.05))}, NO_SKILL, 0, "try 0")
    assert picked.corrected == picked.skill == pytest.approx(0.8)
    assert picked.gain.is_shown


def test_an_undefined_fold_is_left_out():
    tries = noisy_tries(5)
    tries["try 1"].folds[4] = np.nan
    picked = select(tries, NO_SKILL, 0, "try 0")
    assert picked.low < picked.corrected < picked.high


def test_no_defined_folds_give_no_corrected_skill():
    tries = {
        name: replace(estimate, folds=estimate.folds * np.nan)
        for name, estimate in noisy_tries(3).items()
    }
    assert np.isnan(select(tries, NO_SKILL, 0).corrected)


def test_the_simulation_scores_losers_as_a_run_would():
    study = SimulatedStudy(Scenario("", visits=3), 80, np.random.default_rng(0))
    setting = ((1, 4, 9), 0.1)
    scored = study.merit(setting)
    quick = study.fold_merits(setting, scored)
    assert [quick.value, *quick.folds] == pytest.approx([scored.value, *scored.folds], abs=1e-6)


@pytest.mark.parametrize("scenario", [SCENARIOS[0], SCENARIOS[4]], ids=lambda known: known.search)
def test_the_correction_removes_most_of_the_luck(scenario):
    optimism, left, coverage, _, false_alarms = simulate(scenario, 150, 12, seed=1).mean(axis=0)
    assert optimism > 12
    assert abs(left) < 6
    assert coverage >= 95
    assert false_alarms <= 5
