import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from roughdx.analyses.explain.curves import Curve, drawn_values
from roughdx.analyses.explain.effects import effect_values
from roughdx.models.formula import Formula, Term


def test_contrasts_and_bands_are_those_of_statsmodels():
    rng = np.random.default_rng(0)
    x = rng.lognormal(1, 0.8, 500)
    y = rng.logistic(size=500) < np.log(x) - 1
    fit = sm.Logit(y, np.c_[np.ones(500), x, np.log(x)]).fit(disp=0)
    terms = [
        Term(1, "value", None, [fit.params[1]]),
        Term(1, "log", None, [fit.params[2]], shift=0),
    ]
    covariances = [[], [fit.cov_params()[1:, 1:].tolist()]]
    formula = Formula(terms, [0, 2.7], limits=[[None, None], [0.01, None]], covariances=covariances)
    curve = Curve(formula, 1, 1, x, np.arange(500))

    def assert_agrees(cells, name, value, reference):
        theirs = fit.t_test([0, value - reference, np.log(value / reference)])
        found = [cells[name + end] for end in ("", "_low", "_high")]
        assert found == pytest.approx(np.exp([*theirs.effect, *theirs.conf_int()[0]]))

    cells = curve.contrasts()
    assert [cells["lower"], cells["upper"]] == np.quantile(x, [0.25, 0.75]).round(1).tolist()
    assert_agrees(cells, "across", cells["upper"], cells["lower"])
    assert_agrees(cells, "below", cells["lower"], 2.7)
    points = [point for point in curve.points() if point["value"] != 2.7]
    assert len(points) > 10
    for point in points:
        assert_agrees(point, "ratio", point["value"], 2.7)


def test_a_column_of_few_values_is_drawn_only_at_those_that_patients_share():
    edema = np.repeat([0, 0.5, 1, 7], [150, 30, 18, 2])
    for grid in drawn_values, effect_values:
        assert grid(edema, np.arange(200)).tolist() == [0, 0.5, 1]


@pytest.mark.parametrize("sign", [1, -1])
def test_an_effect_chart_covers_a_skewed_column(sign):
    values = sign * np.random.default_rng(0).lognormal(0.4, 1.3, 300)
    grid = effect_values(values, np.arange(300))
    assert ((grid[0] <= values) & (values <= grid[-1])).mean() > 0.8


@given(st.integers(0, 10**6), st.integers(1, 120), st.integers(1, 5), st.integers(-6, 9))
def test_no_point_or_quartile_is_a_patients_value_or_beyond_five_patients(
    seed, size, visits, power
):
    patients = np.repeat(np.arange(size), visits)
    distinct = np.random.default_rng(seed).lognormal(0, 1.5, size) * 10.0**power
    grid = drawn_values(distinct[patients], patients)
    for value in grid:
        assert min((distinct <= value).sum(), (distinct >= value).sum()) >= 5
    formula = Formula([Term(0, "value", None, [0.0])], [0.0])
    quartiles = Curve(formula, 0, 1, distinct[patients], patients).contrasts()
    assert not {*grid, *quartiles.values()} & set(distinct)
    assert bool(quartiles) <= (size >= 20)
