"""How intervals behave: they follow the patients, and not the luck of the folds."""

from dataclasses import asdict
from itertools import product

import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from studies import made_up

from roughdx.analyses.comparison.fold_scores import (
    fold_tables,
    patient_blocks,
    published_difference,
)
from roughdx.analyses.comparison.performance import performance_table
from roughdx.analyses.external import external_tables
from roughdx.analyses.subgroups import subgroup_table
from roughdx.data.tables.subgroups import Subgroups
from roughdx.evaluation.comparison import difference, interval
from roughdx.evaluation.estimates import estimates, single_set_estimates
from roughdx.evaluation.metrics import METRICS, metric
from roughdx.evaluation.outcome import outcome_of
from roughdx.evaluation.predictions import Predictions
from roughdx.methods.folds import stratified_group_folds
from roughdx.privacy import FEWEST_PATIENTS
from roughdx.provenance.facts import Column, Facts, Table


def cohort(patients=400, visits=1, seed=0):
    """Cases, and the risks that a strong and a weak marker give them."""
    rng = np.random.default_rng(seed)
    groups = np.arange(patients).repeat(visits)
    y = (rng.random(patients) < 0.35).astype(int)[groups]
    marker = y + rng.normal(size=patients)[groups] + rng.normal(0, 0.3, len(y))
    weak = marker + rng.normal(0, 0.7, len(y))
    return made_up(marker[:, None], y, groups), expit(marker - 1), expit(weak - 1)


def held_out(cases, risks, folds=3, seed=0):
    """`risks` has a line for each repeat."""
    frames = [
        pl.DataFrame(
            {
                "repeat": at + 1,
                "fold": stratified_group_folds(cases.y, cases.groups, folds, seed + at) + 1,
            }
            | {"row": cases.rows, "truth": cases.y, "predicted": (risk > 0.5) * 1}
            | {"score_0": 1 - risk, "score_1": risk}
        )
        for at, risk in enumerate(np.atleast_2d(risks))
    ]
    return Predictions(pl.concat(frames).sort("repeat", "fold", "row"))


def delong_error(y, first, second=None):
    """Of an AUC, or of the gap between two, from every pair of a positive and a negative case."""

    def wins(score):
        return (np.sign(score[y == 1, None] - score[y == 0]) + 1) / 2

    pairs = wins(first) - (0 if second is None else wins(second))
    return np.hypot(stats.sem(pairs.mean(axis=0)), stats.sem(pairs.mean(axis=1)))


def width(predictions, cases, name):
    low, high = interval(estimates(predictions, cases)[name])
    return high - low


@pytest.mark.parametrize(("name", "classes"), list(product(METRICS, (2, 3))))
def test_a_cases_influence_is_what_leaving_it_out_takes_away(name, classes):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, classes, 400)
    scores = softmax(np.eye(classes)[truth] + rng.normal(size=(400, classes)), axis=1)
    arrays, measure = (
        metric.PredictionArrays(truth, scores.argmax(axis=1), scores),
        METRICS[name].measure,
    )
    moved = [measure(arrays) - measure(arrays[np.arange(400) != at]) for at in range(40)]
    assert METRICS[name].influence(arrays)[:40] == pytest.approx(moved, rel=0.02, abs=1e-5)


def test_a_fixed_scores_interval_is_near_delongs_however_the_folds_fall():
    cases, risk, _ = cohort()
    widths = [width(held_out(cases, risk, seed=seed), cases, "auc") for seed in range(5)]
    assert np.ptp(widths) < 1e-12
    assert 1 <= widths[0] / (2 * 1.96 * delong_error(cases.y, risk)) < 1.15


def test_bilirubins_interval_on_pbc_is_near_delongs(outside_data):
    table = pl.read_csv(outside_data / "clinical" / "pbc.csv")
    cases = made_up(table.select("bili").to_numpy(), (table["outcome"] != "no").to_numpy() * 1)
    delong = 2 * 1.96 * delong_error(cases.y, cases.X[:, 0])
    assert delong == pytest.approx(0.089, abs=0.001)
    for seed in range(10):
        folds = PredefinedSplit(stratified_group_folds(cases.y, cases.groups, 3, seed))
        risks = cross_val_predict(
            LogisticRegression(), cases.X, cases.y, cv=folds, method="predict_proba"
        )
        fixed = held_out(cases, cases.X[:, 0] / cases.X.max(), seed=seed)
        assert width(fixed, cases, "auc") == pytest.approx(delong, rel=0.12)
        # A curve fitted in each fold puts the folds on slightly different scales, which adds noise.
        refitted = held_out(cases, risks[:, 1], seed=seed)
        assert width(refitted, cases, "auc") == pytest.approx(delong, rel=0.25)


@pytest.mark.parametrize("name", ["brier", "auc", "accuracy"])
def test_an_unstable_learner_gets_a_wider_interval_than_a_stable_one(name):
    cases, risk, weak = cohort()
    round_probabilities = [
        width(held_out(cases, [one] * 2, 10), cases, name) for one in (risk, weak)
    ]
    assert width(held_out(cases, [risk, weak], 10), cases, name) > 1.2 * max(round_probabilities)


def test_more_repeats_of_a_stable_learner_are_no_more_evidence():
    cases, risk, _ = cohort()
    twice, often = (width(held_out(cases, [risk] * n), cases, "auc") for n in (2, 20))
    assert often == pytest.approx(twice)


def test_the_folds_rounding_of_no_skill_adds_no_doubt_to_an_auc_gained():
    cases, risk, _ = cohort()
    marker = held_out(cases, risk, 10)
    share = 0.35 + pl.col("fold") / 1e4
    prevalence = Predictions(marker.frame.with_columns(score_0=1 - share, score_1=share))
    gain = difference(*(estimates(made, cases)["auc"] for made in (marker, prevalence)))
    assert gain.error == pytest.approx(delong_error(cases.y, risk), rel=0.15)


def test_two_models_on_one_set_get_delongs_and_students_paired_intervals():
    cases, risk, weak = cohort()
    first, second = (single_set_estimates(held_out(cases, one), cases) for one in (risk, weak))
    gap = difference(first["auc"], second["auc"])
    assert gap.error == pytest.approx(delong_error(cases.y, risk, weak), rel=0.01)
    paired = stats.ttest_rel((risk - cases.y) ** 2, (weak - cases.y) ** 2)
    gap = difference(first["brier"], second["brier"])
    assert gap.ends() == pytest.approx(tuple(paired.confidence_interval()))


@pytest.mark.parametrize("visits", [1, 3])
def test_the_same_predictions_get_one_interval_as_an_external_set_and_as_a_subgroup(visits):
    cases, risk, _ = cohort(200, visits)
    predictions = {"marker": held_out(cases, risk)}
    everyone = Subgroups("ward", ["all"], np.zeros(len(risk), dtype=int))
    (external,) = external_tables("s", cases, predictions)[0].rows
    (subgroup,) = subgroup_table("s", [everyone], cases, predictions).rows
    for name, end in product(("auc", "brier", "sensitivity", "specificity"), ("_low", "_high")):
        assert subgroup["cells"][name + end] == external["cells"][name + end]


def published(cases, predictions, without=()):
    """The facts of a run, and its estimates."""
    estimated = {"m": estimates(predictions, cases)}
    design = Table("design", {"folds": Column("Folds", "count")})
    design.add("s.design.cv", {"folds": predictions.frame["fold"].max()}, [])
    tables = [design, performance_table("s", outcome_of(cases), {"m": predictions}, estimated)]
    tables += [table for table in fold_tables("s", estimated, cases) if table.name not in without]
    return Facts({"step": list(map(asdict, tables))}), estimated["m"]


@pytest.mark.parametrize(
    ("folds", "repeats", "without"),
    [(3, 1, ()), (10, 5, ()), (10, 5, ("influence", "repeat_scores"))],
)
def test_two_runs_are_paired_from_their_facts_much_as_from_their_patients(folds, repeats, without):
    ratios = []
    for seed in range(8):
        cases, risk, weak = cohort(seed=seed)
        old, before = published(cases, held_out(cases, [weak] * repeats, folds), without)
        new, after = published(cases, held_out(cases, [risk] * repeats, folds))
        gap = published_difference(new, old, "s", "m", "brier")
        exact = difference(after["brier"], before["brier"])
        assert gap.value == pytest.approx(exact.value)
        ratios.append((gap.high - gap.low) / (exact.high - exact.low))
    assert 0.7 < min(ratios) < max(ratios) < 1.35
    assert np.mean(ratios) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("patients", [9, 23, 400])
def test_no_published_block_is_of_a_few_patients(patients):
    blocks = patient_blocks(cohort(patients, visits=2)[0])
    assert len(blocks) == patients
    assert np.bincount(blocks).min() >= FEWEST_PATIENTS


def test_blocks_follow_from_the_labels_and_not_from_the_row_numbers_alone():
    cases, other = cohort(seed=0)[0], cohort(seed=1)[0]
    renumbered = made_up(cases.X, cases.y, cases.groups[::-1])
    assert (patient_blocks(renumbered)[::-1] == patient_blocks(cases)).all()
    assert (patient_blocks(other) == patient_blocks(cases)).mean() < 0.1
