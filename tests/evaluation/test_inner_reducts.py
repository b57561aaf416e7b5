"""Reducts that are selected once for the inner folds are those that each model would select."""

from dataclasses import replace

import numpy as np
import pytest
from studies import made_up, settings_of

from roughdx.evaluation.fitting import fit_split, predict_split
from roughdx.evaluation.splits import cross_validation, each_split
from roughdx.methods.rough.selector import ReductSelector
from roughdx.models.inner_reducts import inner_reducts
from roughdx.models.sections import Reduct
from roughdx.models.training import InnerSelection, Selection, ThresholdTarget


@pytest.mark.parametrize(("selected_on", "selections"), [(0, 0), (1, 4)])
def test_a_shared_reduct_serves_only_the_rows_that_it_was_selected_on(
    selected_on, selections, monkeypatch
):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(120, 12))
    y = (X[:, 0] + rng.normal(size=120) > 0) * 1
    X[rng.random(X.shape) < 0.05] = np.nan
    cases = made_up(X, y, np.arange(120) // 2)
    splits = list(each_split(cross_validation(cases, 3, 1, seed=1), cases))
    training = replace(settings_of("rs_bp", epochs=20), demand=ThresholdTarget(sensitivity=0.9))
    (candidate,) = training.model.candidates().values()
    settings = InnerSelection(Selection(training.seed, candidate[Reduct]), training.tuning.folds)
    known = inner_reducts(settings, cases, splits[selected_on])

    def predictions(known):
        model = training.build(cases, splits[0].name, known=known)
        return predict_split(fit_split(model, cases, splits[0]), cases, splits[0])

    alone, calls, fit = predictions(None), [], ReductSelector.fit
    monkeypatch.setattr(ReductSelector, "fit", lambda *rows: calls.append(1) or fit(*rows))
    assert predictions(known).equals(alone)
    assert len(calls) == selections
