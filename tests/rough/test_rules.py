import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.rules import RULES_MAX_ATTRIBUTES, RULES_MAX_ROWS, lem2


@st.composite
def tables(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, columns = draw(st.integers(1, 40)), draw(st.integers(1, 6))
    X = rng.integers(0, rng.integers(1, 5, columns), (rows, columns))
    return X * 3 - 2, rng.integers(0, draw(st.sampled_from([2, 3, 5, 1])), rows)


def matching(X, conditions):
    return {i for i, row in enumerate(X) if all(row[at] == value for at, value in conditions)}


def concepts(X, y):
    held = [tuple(sorted(set(y[(row == X).all(axis=1)].tolist()))) for row in X]
    return {labels: {i for i, own in enumerate(held) if own == labels} for labels in sorted(held)}


def textbook_cover(X, concept):
    goal, cover = set(concept), []
    while goal:
        rule = []
        while not matching(X, rule) <= concept:
            pairs = sorted({pair for i in goal for pair in enumerate(X[i])} - set(rule))
            blocks = {pair: matching(X, [pair]) for pair in pairs}
            ranks = [(len(block & goal), -len(block)) for block in blocks.values()]
            rule.append(pairs[ranks.index(max(ranks))])
            goal &= blocks[rule[-1]]
        for pair in list(rule):
            if matching(X, set(rule) - {pair}) <= concept:
                rule.remove(pair)
        cover.append(tuple(sorted(rule)))
        goal = concept.difference(*(matching(X, rule) for rule in cover))
    for rule in list(cover):
        if not concept.difference(*(matching(X, other) for other in cover if other != rule)):
            cover.remove(rule)
    return cover


@given(tables())
def test_rules_are_those_of_the_textbook_algorithm(table):
    X, y = table
    expected = [
        (rule, labels)
        for labels, concept in concepts(X, y).items()
        for rule in textbook_cover(X.tolist(), concept)
    ]
    assert lem2(X, y) == expected


@given(tables())
def test_rules_cover_each_concept_exactly_with_nothing_to_spare(table):
    X, y = table
    rules = lem2(X, y)
    for labels, concept in concepts(X, y).items():
        own = [set(rule.conditions) for rule in rules if rule.labels == labels]
        assert set().union(*(matching(X, rule) for rule in own)) == concept
        for rule in own:
            assert concept.difference(*(matching(X, other) for other in own if other != rule))
            assert not any(matching(X, rule - {pair}) <= concept for pair in rule)


def test_certain_rules_cover_wisconsins_positive_region(imputed):
    X, y = imputed
    codes = discretise(X, cut_points(X, "equal_width", 4))
    certain = [rule.conditions for rule in lem2(codes, y) if len(rule.labels) == 1]
    assert len(set().union(*(matching(codes.tolist(), rule) for rule in certain))) == 569


def test_values_may_be_text():
    assert lem2([["hot"], ["cool"]], [1, 0]) == [(((0, "cool"),), (0,)), (((0, "hot"),), (1,))]


@pytest.mark.parametrize(
    ("most", "extra"), [((RULES_MAX_ROWS, 1), (1, 0)), ((2, RULES_MAX_ATTRIBUTES), (0, 1))]
)
def test_the_limits_are_exact(most, extra):
    assert lem2(np.zeros(most), np.arange(most[0]) % 2) == [((), (0, 1))]
    over = np.zeros(np.add(most, extra))
    with pytest.raises(ValueError, match=f"at most {RULES_MAX_ROWS} rows"):
        lem2(over, np.arange(len(over)) % 2)
