import pytest
from hypothesis import given
from hypothesis import strategies as st
from rough import obvious

from roughdx.methods.rough.approximations import (
    dependency,
    lower_approximation,
    positive_region,
    upper_approximation,
)
from roughdx.methods.rough.discretise import cut_points, discretise


@given(obvious.tables(), st.data())
def test_against_the_definitions(table, data):
    X, y = table
    attributes = data.draw(st.sampled_from(obvious.subsets(X)))
    blocks, concept = obvious.alike(X, attributes), y == 0
    assert lower_approximation(X, concept, attributes).tolist() == [
        concept[block].all() for block in blocks
    ]
    assert upper_approximation(X, concept, attributes).tolist() == [
        concept[block].any() for block in blocks
    ]
    positive = obvious.positive(X, y, attributes)
    assert positive_region(X, y, attributes).tolist() == positive
    assert dependency(X, y, attributes) == sum(positive) / len(y)


def test_wisconsin_positive_regions(complete, imputed):
    for (X, y), size in ((complete, 554), (imputed, 569)):
        assert positive_region(discretise(X, cut_points(X, "equal_width", 4)), y).sum() == size
    assert dependency(*complete) == 1
    assert dependency(*complete, [2]) == pytest.approx(0.095, abs=5e-4)


@pytest.mark.parametrize("attributes", [[2], [-1], [0.0], ["size"], [True, False]])
def test_attributes_must_be_columns(attributes):
    with pytest.raises(ValueError, match="attribute"):
        dependency([[0, 1], [1, 0]], [0, 1], attributes)


@pytest.mark.parametrize("approximation", [lower_approximation, upper_approximation])
def test_row_numbers_are_not_taken_for_a_mask(approximation):
    with pytest.raises(ValueError, match="boolean mask"):
        approximation([[0], [1]], [0, 1])
