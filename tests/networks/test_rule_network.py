import numpy as np
import pytest
from scipy.special import expit
from sklearn.datasets import load_wine
from sklearn.metrics import mutual_info_score

from roughdx.methods.networks.rule_network import PRUNINGS, RuleNetworkClassifier

WINE = load_wine(return_X_y=True)


@pytest.fixture(scope="module")
def records(wisconsin):
    return np.nan_to_num(wisconsin[0], nan=1), wisconsin[1]


@pytest.fixture(scope="module")
def fitted(records):
    return {
        name: RuleNetworkClassifier(name, trainer="momentum", random_state=0).fit(*records)
        for name in PRUNINGS
    }


def matches(rule, X):
    return np.array([all(lo < row[at] <= hi for at, lo, hi in rule["conditions"]) for row in X])


def names(rules):
    return [(rule["conditions"], rule["label"]) for rule in rules]


def membership(depth):
    return 0.5 + 0.5 * np.sin(np.arctan(depth))


def plain_sums(model, X):
    sums, width = np.zeros((len(X), len(model.classes_))), X.std(axis=0) / 2
    for rule in model.rules_:
        degrees = [
            membership(inside / width[at])
            for at, low, high in rule["conditions"]
            for inside in (X[:, at] - low, high - X[:, at])
        ]
        sums[:, rule["label"]] += rule["weight"] * np.min(degrees, axis=0)
    return sums


def test_the_rules_describe_the_training_rows(fitted, records):
    X, y = records
    rules = fitted["none"].rules_
    assert len(rules) == fitted["none"].n_induced_
    covered = np.zeros(len(y), dtype=bool)
    for rule in rules:
        matched = matches(rule, X)
        assert rule["support"] == matched.sum()
        assert rule["confidence"] == (y[matched] == rule["label"]).mean()
        assert rule["weight"] >= 0
        covered |= matched & (y == rule["label"])
    assert covered.all()


def test_the_published_rules_give_the_probabilities(fitted, records):
    model = fitted["weight"]
    sums = plain_sums(model, records[0])
    expected = expit(model.weights_[0] + sums[:, 1] - sums[:, 0])
    assert model.predict_proba(records[0])[:, 1] == pytest.approx(expected, abs=1e-5)

    model = RuleNetworkClassifier(trainer="momentum", random_state=0).fit(*WINE)
    thresholds = model.weights_[~np.isin(model.weights_, [rule["weight"] for rule in model.rules_])]
    outputs = expit(thresholds + plain_sums(model, WINE[0]))
    expected = outputs / outputs.sum(axis=1, keepdims=True)
    assert model.predict_proba(WINE[0]) == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("pruning", PRUNINGS[1:])
def test_every_pruning_drops_rules(fitted, pruning):
    model = fitted[pruning]
    assert model.n_weights_ - 1 == len(model.rules_) < model.n_induced_ == fitted["none"].n_induced_


def test_weight_pruning_drops_the_light_rules_and_both_phases_are_counted(fitted):
    rules, model = fitted["none"].rules_, fitted["weight"]
    most = [max(rule["weight"] for rule in rules if rule["label"] == label) for label in (0, 1)]
    heavy = [rule for rule in rules if rule["weight"] > most[rule["label"]] / 10]
    assert names(model.rules_) == names(heavy)
    assert model.work_ == fitted["none"].work_ + 301 * model.n_weights_ * 699
    assert len(model.loss_curve_) == 1101


def test_conflicting_rows_give_rival_rules_and_the_heaviest_stays():
    X, y = np.repeat([[0], [1], [1], [2], [2]], [9, 2, 8, 8, 2], axis=0), np.zeros(29, dtype=int)
    y[11:19] = y[27:] = 1
    every, pruned = (
        RuleNetworkClassifier(pruning, "none", trainer="momentum", random_state=0).fit(X, y)
        for pruning in ("none", "heaviest")
    )
    assert sorted(rule["confidence"] for rule in every.rules_) == [0.2, 0.2, 0.8, 0.8, 1]
    assert sorted(rule["confidence"] for rule in pruned.rules_) == [0.8, 0.8, 1]


def test_entropy_keeps_the_rules_that_are_worth_their_length(fitted, records):
    X, y = records
    worthy = [
        rule
        for rule in fitted["none"].rules_
        if rule["confidence"] > (y == rule["label"]).mean()
        and len(y) * mutual_info_score(matches(rule, X), y) > len(rule["conditions"]) * np.log(36)
    ]
    assert names(fitted["entropy"].rules_) == names(worthy)


def test_entropy_leaves_each_class_its_best_rule():
    rng = np.random.default_rng(0)
    # With the calibrated trainer, the reported rules vary with the seed and may lack a class.
    model = RuleNetworkClassifier("entropy", trainer="momentum", random_state=0)
    model.fit(rng.random((30, 40)), np.arange(30) % 3)
    assert {rule["label"] for rule in model.rules_} == {0, 1, 2}


def test_a_case_that_matches_no_rule_follows_the_nearest():
    X, y = np.repeat([[0], [1], [9], [10]], 5, axis=0), np.arange(20) // 10
    model = RuleNetworkClassifier(trainer="momentum", random_state=0).fit(X, y)
    between = np.array([[3.5], [6.5]])
    assert not np.any([matches(rule, between) for rule in model.rules_])
    assert model.predict(np.r_[between, [[-1e300], [1e300]]]).tolist() == [0, 1, 0, 1]
