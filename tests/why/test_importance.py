import numpy as np
import polars as pl
import pytest
from studies import made_up, settings_of

from benchmarks.noise_importance import importance_of, noise_covered
from roughdx.analyses.cohort.levels import LevelNames
from roughdx.analyses.explain.effects import effect_table
from roughdx.analyses.explain.forward_selection import fewer_tables
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.permutation_importance import PermutationImportance, correlated
from roughdx.evaluation.splits import cross_validation, each_split


def planted(classes=2, rows=900, width=10):
    """Column 0 is linear, 1 is U-shaped, 2 and 3 are all but equal, and 4 is a category."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, width))
    X[:, 3], X[:, 4] = X[:, 2] + 0.1 * X[:, 3], rng.integers(4, size=rows)
    odds = (
        1.2 * X[:, 0] + X[:, 1] ** 2 + 1.5 * X[:, 2] + 2 * (X[:, 4] == 2) + rng.logistic(size=rows)
    )
    X[rng.random(X.shape) < 0.02] = np.nan
    cases = made_up(X, np.digitize(odds, np.quantile(odds, np.arange(1, classes) / classes)))
    cases.levels[4] = ["Ames", "Bell", "Cole", "yes"]
    return cases


def splits(cases, folds=5):
    return list(each_split(cross_validation(cases, folds, 1, seed=1), cases))


@pytest.mark.parametrize(("classes", "primary"), [(2, "brier"), (2, "auc"), (3, "brier")])
def test_the_true_attributes_lead(classes, primary):
    found = importance_of(settings_of("boosting"), planted(classes), 5, 2, primary)
    true = [(0,), (1,), (2, 3), (4,)]
    assert [one for one in found if one not in [(2,), (3,)]][:4] == sorted(
        true, key=list(found).index
    )
    assert all(found[one].low > 0 for one in true)
    assert found[2, 3].value > max(found[(2,)].value, found[(3,)].value)


def test_the_intervals_of_noise_cover_zero():
    assert 0.9 <= np.mean([noise_covered("logistic", 200, seed, 5, 2) for seed in range(25)]) < 0.99


def test_a_loss_is_that_of_a_plain_loop():
    cases = planted()
    split, permutations = splits(cases)[0], PermutationImportance.of(cases, 1)
    model, seen = fit_split(settings_of("logistic").build(cases, "x"), cases, split), []

    class Spy:
        classes_ = model.classes_

        def predict_proba(self, X):
            seen.append(X)
            return model.predict_proba(X)

    losses = permutations.losses(Spy(), np.arange(10), cases, split)
    own, *moved = np.split(np.concatenate(seen), len(permutations.sets) + 1)
    truth = np.sort(cases.y[split.test])
    for columns, table, loss in zip(permutations.sets, moved, losses["brier"], strict=True):
        assert np.array_equal(*(np.delete(one, columns, 1) for one in (own, table)), equal_nan=True)
        assert set(np.nan_to_num(table[:, columns[0]])) <= {0, *cases.X[split.train, columns[0]]}
        before, after = (
            np.mean((model.predict_proba(one)[:, 1] - truth) ** 2) for one in (own, table)
        )
        assert loss == pytest.approx(after - before, abs=1e-6)


def test_only_the_correlated_pair_is_joined():
    assert correlated(planted()) == [(2, 3)]


def test_a_wide_table_measures_its_most_promising_attributes():
    found = importance_of(settings_of("naive_bayes"), planted(rows=300, width=2100), 3, 1, "brier")
    assert len(found) < 100
    assert {(1,), (2,), (3,)} <= set(list(found)[:5])  # The U-shaped one is among them.


def test_the_ends_of_a_range_move_together():
    cases = planted()
    cases.X[:, 3] = cases.X[:, 2] + 0.1
    training = settings_of("rough_neuron", ranges={"2": "3"}, epochs=20)
    found = importance_of(training, cases, 3, 1, "brier")
    assert found[(2,)] == found[(3,)]


@pytest.mark.parametrize("classes", [2, 3])
def test_effects_show_the_u_within_the_data_and_name_no_level(classes):
    cases = planted(classes)
    model = settings_of("boosting").build(cases, "all").fit(cases.X, cases.y)
    table = effect_table("s", cases, {"m": model.predict_proba}, [1, 4], LevelNames(cases, False))
    cells = pl.DataFrame([row["cells"] for row in table.rows]).filter(truth=str(classes - 1))
    curve = dict(cells.filter(attribute="1")["value", "risk"].rows())
    assert list(curve) == [-1.5, -1, -0.5, 0, 0.5, 1, 1.5]
    assert min(curve[-1.5], curve[1.5]) > curve[0] + 0.1
    levels = cells.filter(attribute="4")
    assert levels["level"].to_list() == ["level 1", "level 2", "level 3", "yes"]
    assert levels["risk"].arg_max() == 2
    assert LevelNames(cases, True).cells("4", 0)["level"] == "Ames"


@pytest.mark.parametrize("classes", [2, 3])
def test_four_attributes_are_enough(classes):
    cases = planted(classes)
    (curve, enough), _ = fewer_tables("s", cases, splits(cases), "brier")
    assert enough.rows[0]["cells"]["size"] == 4
    assert {row["cells"]["added"] for row in curve.rows[1:5]} - {"2", "3"} == {"0", "1", "4"}


def test_attributes_are_chosen_inside_the_folds():
    cases = made_up(np.random.default_rng(0).normal(size=(60, 500)), np.arange(60) % 2)
    curve = fewer_tables("s", cases, splits(cases), "brier")[0][0]
    assert np.mean([row["cells"]["accuracy"] for row in curve.rows]) < 0.62
