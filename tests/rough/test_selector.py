import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from roughdx import ReductSelector


@parametrize_with_checks([ReductSelector(), ReductSelector(search="greedy")])
def test_estimator_contract(estimator, check):
    check(estimator)


@pytest.mark.parametrize("settings", [{}, {"search": "greedy"}])
def test_the_default_keeps_seven_wisconsin_attributes(complete, imputed, settings):
    for (X, y), positive in ((complete, 554), (imputed, 569)):
        selector = ReductSelector(**settings).fit(X, y)
        assert selector.reduct_ == (0, 1, 2, 3, 4, 5, 7)
        assert selector.dependency_ == positive / len(y)
        assert np.array_equal(selector.transform(X), X[:, selector.reduct_])


@pytest.mark.parametrize("search", ["genetic", "greedy"])
@pytest.mark.parametrize(("y", "dependency"), [([0, 1, 0, 1], 0), ([1, 1, 1, 1], 1)])
def test_an_empty_reduct_keeps_every_column(search, y, dependency):
    selector = ReductSelector(search=search).fit([[0, 5], [0, 5], [1, 6], [1, 6]], y)
    assert (selector.reduct_, selector.dependency_) == ((), dependency)
    assert selector.get_support().all()


def test_categorical_columns_are_not_binned():
    X, y = [[1, 0], [2, 0], [50, 0]], [0, 1, 0]
    assert ReductSelector().fit(X, y).dependency_ == 1 / 3
    assert ReductSelector(categorical=[0]).fit(X, y).dependency_ == 1


@pytest.mark.parametrize("seed", [int, np.random.RandomState, np.random.default_rng])
def test_any_kind_of_seed_repeats(seed):
    X, y = np.random.default_rng(0).random((60, 30)), np.arange(60) % 3
    first, again = (ReductSelector(random_state=seed(1)).fit(X, y).reduct_ for _ in range(2))
    assert first == again


def test_noise_scores_chance():
    X, y = np.random.default_rng(0).random((60, 500)), np.arange(60) % 2
    model = make_pipeline(ReductSelector(random_state=0), GaussianNB())
    assert cross_val_score(model, X, y).mean() == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize(
    "setting",
    [{"search": "all"}, {"discretisation": "x"}, {"bins": 1}, {"population": 1}],
)
def test_a_bad_setting_is_named(setting):
    with pytest.raises(ValueError, match=f"{next(iter(setting))} must be"):
        ReductSelector(**setting).fit([[0], [1]], [0, 1])


def test_a_continuous_target_is_refused():
    with pytest.raises(ValueError, match="continuous"):
        ReductSelector().fit([[0], [1]], [0.1, 0.7])
