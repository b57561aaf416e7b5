"""With the settings that `init` writes, on tables as clinics have them."""

from dataclasses import replace

import numpy as np
import pytest
from ruamel.yaml import YAML
from studies import fit_splits, made_up

from roughdx.cli.starter.params import own_params
from roughdx.config.params import check_params
from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.evaluation.splits import cross_validation, each_split


def predicted(model, cases):
    study = check_params(YAML(typ="safe").load(own_params("s", {"path": ""}, cases))).study("s")
    training = study.training(study.known[model]).value
    splits = each_split(cross_validation(cases, 5, 1, seed=1), cases)
    return fit_splits(lambda split: training.build(cases, split), cases, splits)[0]


def accuracy(made):
    return (made.truth == made.predicted).mean()


def skill(made):
    return 1 - ((made.scores[:, 1] - made.truth) ** 2).mean() / made.truth.var()


@pytest.mark.parametrize("model", ["bp", "rs_ga_bp", "logistic", "splines", "auto"])
def test_noise_with_repeated_patients_scores_no_skill(model):
    rng, visits = np.random.default_rng(0), np.repeat(np.arange(80), 4)
    X = rng.normal(size=(80, 10))[visits] + rng.normal(0, 0.01, (320, 10))
    assert -0.2 < skill(predicted(model, made_up(X, (np.arange(80) % 2)[visits], visits))) < 0.05


def test_naive_bayes_is_not_ruled_by_a_rare_finding():
    rng = np.random.default_rng(0)
    y = (rng.random(400) < 0.15) * 1
    X = np.c_[rng.normal(size=400) + 2 * y, (rng.random((400, 4)) < 0.01) & (y == 0)[:, None]]
    assert accuracy(predicted("naive_bayes", made_up(X, y))) > 0.88


def test_one_mistyped_cell_costs_bp_under_two_points(outside_data):
    cases = clean(Data(path=str(outside_data / "faults/outlier.csv"), label="dx", positive="yes"))[
        0
    ]
    mended = replace(cases, X=np.where(cases.X > 5000, cases.X / 100, cases.X))
    assert accuracy(predicted("bp", cases)) > accuracy(predicted("bp", mended)) - 0.02 > 0.84


@pytest.mark.parametrize("model", ["bp", "ga_bp", "rs_ga_bp", "logistic", "splines", "auto"])
def test_no_model_is_worse_than_the_prevalence_on_a_trial_with_few_events(outside_data, model):
    path = str(outside_data / "clinical/indo_rct.csv")
    assert (
        skill(predicted(model, clean(Data(path=path, label="outcome", positive="yes"))[0])) > -0.01
    )
