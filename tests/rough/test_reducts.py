import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rough import obvious

from roughdx import all_reducts, greedy_reduct
from roughdx.methods.rough import partitions, refinement
from roughdx.methods.rough.discretise import cut_points, discretise
from roughdx.methods.rough.reducts import core, reduct_from
from roughdx.methods.rough.table import decision_table

# Attributes count from 1 here. R's RoughSets, Rseslib and brute force agree on these.
WISCONSIN = (
    "1267 1268 1356 1368 1467 1568 3468 3567 12346 12469 12569 13469 23467 24567 24568 25678 "
    "25679 25689 34679 56789"
)


def spelt(reducts):
    return " ".join("".join(str(index + 1) for index in reduct) for reduct in reducts)


def test_wisconsin_raw_scores(complete, imputed):
    assert spelt(all_reducts(*complete)) == WISCONSIN
    assert core(*complete) == (5,)
    assert spelt([greedy_reduct(*complete)]) in WISCONSIN.split()
    assert len(all_reducts(*imputed)) == 19


def test_wisconsin_in_four_bins(complete, imputed):
    for X, y in (complete, imputed):
        codes = discretise(X, cut_points(X, "equal_width", 4))
        assert spelt(all_reducts(codes, y)) == "1234568"


def test_wisconsin_in_five_bins(complete):
    X, y = complete
    codes = discretise(X, cut_points(X, "equal_width", 5))
    assert [len(reduct) for reduct in all_reducts(codes, y)] == [6] * 7


@settings(max_examples=100)
@given(obvious.tables())
def test_against_brute_force(table):
    expected = obvious.reducts(*table)
    assert all_reducts(*table) == expected
    assert greedy_reduct(*table) in expected
    assert set(core(*table)) == set.intersection(*map(set, expected))


@given(obvious.tables(), st.data())
def test_repair_gives_a_reduct_and_leaves_one_alone(table, data):
    packed = decision_table(*table).consistent()
    preferred = data.draw(st.sampled_from(obvious.subsets(table[0])))
    assert obvious.is_reduct(*table, reduct_from(packed, preferred))
    for reduct in all_reducts(*table):
        assert reduct_from(packed, reduct) == reduct


@given(obvious.tables())
def test_purity_against_its_definition(table):
    X, y = table
    order = np.lexsort([y, X[:, 0]])
    X, y = X[order], y[order]
    edges = np.append(np.unique(X[:, 0], return_index=True)[1], len(y))
    packed = decision_table(X, y)
    for index in packed.attributes:
        words = packed.words[:, packed.word[index]].copy()
        shift, field = packed.shift[[index]], packed.field[[index]]
        (score,) = refinement.purities(words, packed.labels, edges, shift, field, 1024)
        if np.array_equal(obvious.alike(X, [0]), obvious.alike(X, [0, index])):
            assert score == -1
        else:
            assert score / 2**24 == pytest.approx(float(obvious.purity(X, y, [0, index])))


@given(obvious.tables())
def test_the_greedy_reduct_depends_on_neither_row_order_nor_coding(table):
    X, y = table
    assert greedy_reduct(X, y) == greedy_reduct(X[::-1].astype(str), -y[::-1])


@pytest.mark.parametrize(("rows", "columns"), [(20_000, 50), (500, 3_000)])
def test_greedy_finds_planted_attributes(rows, columns):
    X = np.random.default_rng(0).integers(0, 4, (rows, columns))
    planted = (3, 31, columns - 1)
    assert greedy_reduct(X, X[:, planted].sum(axis=1) > 4) == planted


def test_parity_among_constant_columns():
    X = np.zeros((4, 500), dtype=int)
    X[:, -2:] = [[0, 0], [0, 1], [1, 0], [1, 1]]
    assert greedy_reduct(X, [0, 1, 1, 0]) == core(X, [0, 1, 1, 0]) == (498, 499)


def test_as_many_values_and_classes_as_rows():
    X = np.random.default_rng(0).random((50_000, 5))
    assert greedy_reduct(X, np.arange(len(X))) == (0,)
    assert all_reducts(X, np.arange(len(X))) == [(0,), (1,), (2,), (3,), (4,)]


@pytest.mark.parametrize(("X", "y"), [([[0], [1]], [7, 7]), ([[0], [0], [1], [1]], [0, 1, 0, 1])])
def test_the_empty_reduct(X, y):
    assert all_reducts(X, y) == [()]
    assert greedy_reduct(X, y) == core(X, y) == ()


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (False, True),
        (np.int8(-128), np.int8(127)),
        (np.uint64(0), np.uint64(2**64 - 1)),
        (-(2**63), 2**63 - 1),
        (2**62, 2**62 + 1),
        (0.25, 0.5),
        (np.float32(1), np.float32(2)),
        (-np.inf, np.inf),
        ("no", "yes"),
        (1, "1"),
    ],
)
def test_any_discrete_values(low, high):
    X, y = [[low, low, low], [high, low, low], [low, high, high]], [low, high, high]
    assert all_reducts(X, y) == [(0, 1), (0, 2)]
    assert greedy_reduct(X, y) == (0, 1)
    assert {type(index) for index in all_reducts(X, y)[0] + greedy_reduct(X, y)} == {int}
    # A second signature would cost every user another compilation.
    for compiled in (partitions.minimal_subsets, refinement.purities, refinement.split):
        assert len(compiled.signatures) == 1


def test_all_reducts_states_its_limit():
    assert all_reducts(np.eye(21)[:, :20], [0] * 20 + [1]) == [tuple(range(20))]
    with pytest.raises(ValueError, match=r"at most 20 attributes.*greedy_reduct"):
        all_reducts(np.eye(21), range(21))


@pytest.mark.parametrize("function", [all_reducts, greedy_reduct, core])
@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([[0.0], [np.nan]], [0, 1], "X holds NaN"),
        ([["a"], [np.nan]], [0, 1], "X holds NaN"),
        ([["a"], [None]], [0, 1], "X holds NaN or None"),
        ([[0], [1]], [0, np.nan], "y holds NaN"),
        ([[0], [1]], [0], "one label for each"),
        ([0, 1], [0, 1], "rows and columns"),
        (np.empty((0, 3)), [], "rows and columns"),
    ],
)
def test_bad_input(function, X, y, message):
    with pytest.raises(ValueError, match=message):
        function(X, y)
