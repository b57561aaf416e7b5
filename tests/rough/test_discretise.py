import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from roughdx.methods.rough.discretise import METHODS, cut_points, discretise

columns = st.lists(st.floats(-1e9, 1e9), min_size=1, max_size=30)


def binned(values, method, bins=4):
    X = np.reshape(values, (-1, 1))
    return discretise(X, cut_points(X, method, bins)).ravel().tolist()


def test_four_equal_bins_of_ten_scores():
    assert binned(range(1, 11), "equal_width") == [0, 0, 0, 1, 1, 2, 2, 3, 3, 3]


def test_equal_frequency_ignores_the_scale():
    assert binned([1, 2, 3, 4, 5, 6, 70, 800], "equal_frequency") == [0, 0, 1, 1, 2, 2, 3, 3]


@pytest.mark.parametrize("values", [[0] * 19 + [1], [0] + [1] * 19])
def test_equal_frequency_keeps_a_rare_value_apart(values):
    assert binned(values, "equal_frequency") == values


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_column_is_one_bin(method):
    cuts = cut_points([[3], [3]], method, 4, y=[0, 1])
    assert discretise([[-9], [3], [9]], cuts).tolist() == [[0], [0], [0]]


@pytest.mark.parametrize("method", METHODS)
def test_values_beyond_the_range_join_the_outer_bins(method):
    X = np.repeat([1, 2, 3, 4], 10)[:, None]
    cuts = cut_points(X, method, 4, y=X[:, 0])
    assert discretise([[-99], [99]], cuts).tolist() == [[0], [3]]


def test_categories_are_not_merged():
    X = [[1, 1], [2, 2], [50, 50]]
    assert discretise(X, cut_points(X, "equal_width", 2, [1])).tolist() == [[0, 0], [0, 1], [1, 2]]


def test_neighbouring_floats_stay_apart():
    assert binned(1 + np.arange(4) * np.finfo(float).eps, "none") == [0, 1, 2, 3]


@given(columns)
def test_none_ranks_the_distinct_values(values):
    assert binned(values, "none") == [sorted(set(values)).index(value) for value in values]


@given(columns, st.sampled_from(["equal_width", "equal_frequency"]), st.integers(2, 6))
def test_bins_keep_the_order_and_the_limit(values, method, bins):
    codes = binned(sorted(values), method, bins)
    assert codes == sorted(codes)
    assert codes[0] == 0
    assert codes[-1] < bins


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1]], "even", 4), "one of equal_width, equal_frequency"),
        (([[1]], "entropy", 4), "needs the classes"),
        (([[1]], "equal_width", 1), "bins"),
        (([[1]], "equal_width", 2.5), "bins"),
        (([[1]], "equal_width", 4, [1]), "categorical column 1"),
        (([[1, 2]], "equal_width", 4, [False, True]), "column numbers"),
        (([[np.nan]], "none", 4), "NaN"),
        (([1, 2], "none", 4), "rows and columns"),
        ((np.empty((0, 2)), "none", 4), "no rows"),
    ],
)
def test_bad_input_to_cut_points(arguments, message):
    with pytest.raises(ValueError, match=message):
        cut_points(*arguments)


@pytest.mark.parametrize(("X", "message"), [([[np.nan]], "NaN"), ([[1, 2]], "cuts for 1")])
def test_bad_input_to_discretise(X, message):
    with pytest.raises(ValueError, match=message):
        discretise(X, [np.array([0.5])])


@pytest.mark.parametrize("bins", [4, 40])
def test_a_table_of_many_blocks_is_binned_as_its_columns_are(bins):
    X = np.random.default_rng(0).integers(0, 81, (9_000, 35)).astype(float)
    cuts = cut_points(X, "equal_width", bins)
    for column, own, codes in zip(X.T, cuts, discretise(X, cuts).T, strict=True):
        assert np.array_equal(own, np.linspace(0, 80, bins + 1)[1:-1])
        assert np.array_equal(codes, np.searchsorted(own, column))
