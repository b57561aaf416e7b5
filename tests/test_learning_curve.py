from functools import partial

import numpy as np
import pytest
from scipy.optimize import curve_fit
from sklearn.naive_bayes import GaussianNB
from studies import build_model, made_up, settings_of, shipped

from roughdx.analyses.learning_curve.protocol import (
    PowerLaw,
    fit_power_law,
    pool_and_test,
    predict_by_size,
)
from roughdx.errors import RoughdxError
from roughdx.evaluation.predicted_classes import accuracy_cells

SIZES = np.arange(10, 401, 10)
PUBLISHED = PowerLaw(-0.7515, -0.4936, 1.034)


def curve(cases, pool, test, step, draws, build=None):
    build = build or partial(build_model, "naive_bayes", settings_of("naive_bayes"), cases)
    return predict_by_size(
        build,
        cases,
        pool_and_test(cases, pool, test, True, 1),
        range(step, pool + 1, step),
        draws,
        1,
    )


@pytest.mark.parametrize(
    ("columns", "build", "expected"),
    [(10, None, 0.95), (30, None, 0.94), (30, lambda _: GaussianNB(), 0.97)],
)
def test_reference_accuracy_with_the_whole_pool(columns, build, expected):
    calls = curve(shipped("wdbc").keeping(list(range(columns))), 400, 100, 400, 2, build)
    assert accuracy_cells(calls)["accuracy"] == expected
    assert calls["row"].unique().sort().to_list() == list(range(401, 501))


def test_the_published_curve_passes_one_at_530():
    below, above = PUBLISHED(np.array([525, 535]))
    assert below < 1 < above


def test_the_power_law_is_scipys():
    noisy = PUBLISHED(SIZES) + np.random.default_rng(0).normal(0, 0.01, len(SIZES))
    expected, _ = curve_fit(lambda n, a, b, c: a * n**b + c, SIZES, noisy, (-1, -0.5, 1))
    assert list(vars(fit_power_law(SIZES, noisy)).values()) == pytest.approx(expected, abs=2e-4)


def test_a_draw_of_one_class_predicts_that_class():
    y = np.r_[np.zeros(20, int), 0, 1]
    calls = curve(made_up(np.arange(22.0)[:, None], y), 20, 2, 10, 2)
    assert set(calls["predicted"]) == {0}


@pytest.mark.parametrize("in_file_order", [True, False])
def test_no_patient_is_in_both_the_pool_and_the_test_set(in_file_order):
    cases = shipped("wisconsin")
    split = pool_and_test(cases, 400, 250, in_file_order, 1)
    assert not set(cases.groups[split.train]) & set(cases.groups[split.test])
    with pytest.raises(RoughdxError, match=r"Lower learning_curve\.pool"):
        pool_and_test(cases, 400, 300, in_file_order, 1)
