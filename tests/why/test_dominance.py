"""The first screen names a column that gives most of a model's skill."""

import numpy as np
import pytest
from studies import made_up, settings_of

from roughdx.analyses.why.dominance import dominance_table
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.shuffling import Shuffles
from roughdx.evaluation.splits import cross_validation, each_split


def dominant(weights):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, len(weights)))
    cases = made_up(X, 1 * (X @ weights > rng.logistic(size=len(X))))
    shuffles, folds, errors = Shuffles.of(cases, 1), [], []
    for split in each_split(cross_validation(cases, 5, 1, seed=1), cases):
        model = fit_split(settings_of("logistic").build(cases, "x"), cases, split)
        folds.append(shuffles.losses(model, np.arange(len(weights)), cases, split))
        errors.extend(model.predict_proba(X[split.test])[:, 1] - cases.y[split.test])
    briers = {"logistic": np.mean(np.square(errors)), "no_skill": cases.y.var()}
    table = dominance_table("s", cases.features, {"logistic": shuffles.gathered(folds, 1)}, briers)
    return [
        (cases.features.index(row["cells"]["attribute"]), row["cells"]["share"])
        for row in table.rows
    ]


@pytest.mark.parametrize("weights", [(0, 1.5, 0, 0), (0.3, 1, 0.3, 0.3)])
def test_the_share_is_that_of_the_variance_of_the_true_odds(weights):
    share = weights[1] ** 2 / np.square(weights).sum()
    assert dominant(weights) == [(1, pytest.approx(share, abs=0.12))]


@pytest.mark.parametrize("weights", [(1, 1, 1, 0), (0, 0, 0, 0), (2,)])
def test_shared_skill_no_skill_and_a_lone_attribute_are_not_named(weights):
    assert dominant(weights) == []
