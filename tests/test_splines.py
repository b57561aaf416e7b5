"""Logistic regression with splines, against statsmodels and against planted effects."""

import numpy as np
import onnxruntime
import pytest
import statsmodels.api as sm
from scipy.special import expit, softmax

from roughdx.data.tables.cases import Cases
from roughdx.errors import RoughdxError
from roughdx.methods.multinomial import Multinomial
from roughdx.methods.numerics.ridge import with_ones
from roughdx.models.model import Model
from roughdx.models.saving import graph_of
from roughdx.models.shape import Shape
from roughdx.models.splines.settings import require_curves_read, require_knots_within
from roughdx.models.training import Training

STATED = {"x0": [30, 45, 60, 75], "x1": "log"}


def cases_of(X, y, groups=None, categorical=()):
    rows, columns = np.arange(len(y)), range(X.shape[1])
    levels = [list("abc") if column in categorical else None for column in columns]
    classes = [f"class {code}" for code in range(y.max() + 1)]
    groups = rows if groups is None else groups
    return Cases(X, y, groups, rows + 1, [f"x{column}" for column in columns], levels, classes)


def model_of(splines, **settings):
    return Model.of("models.m", {"kind": "logistic", "splines": splines, **settings}, {})


def fit(cases, splines="auto", **settings):
    model = model_of(splines, **settings)
    fitted = Training(0, model).build(cases, "all").fit(cases.X, cases.y, cases.groups)
    return fitted, model.kind.formula(fitted, cases, False)


def drawn(rng, log_odds):
    return (rng.random(len(log_odds)) < expit(log_odds)).astype(int)


def clinic(classes=2, rows=900, gaps=0.0, visits=1):
    """Age, a skewed laboratory value, a category and noise."""
    rng = np.random.default_rng(0)
    age, lab = rng.uniform(20, 85, rows), rng.lognormal(0, 1, rows)
    X = np.c_[age, lab, rng.choice(3, rows, p=[0.5, 0.3, 0.2]), rng.normal(size=rows)]
    missing = rng.random(X.shape) < gaps
    odds = ((age - 50) / 20) ** 2 + np.log(lab) + (X[:, 2] == 1) + 2 * missing[:, 1] - 1.5
    y = np.argmax(np.c_[0 * odds, odds, -odds][:, :classes] + rng.gumbel(size=(rows, classes)), 1)
    return cases_of(np.where(missing, np.nan, X), y, np.arange(rows) // visits, (2,))


def textbook_design(X):
    knots = STATED["x0"]
    cubes = np.maximum(X[:, :1] - knots, 0) ** 3
    cubics = [
        cubes[:, at] - cubes[:, 2] * (75 - knot) / 15 + cubes[:, 3] * (60 - knot) / 15
        for at, knot in enumerate(knots[:2])
    ]
    others = np.log(X[:, 1]), X[:, 2] == 1, X[:, 2] == 2, X[:, 3]
    return np.column_stack([np.ones(len(X)), X[:, 0], *np.divide(cubics, 45**2), *others])


@pytest.mark.parametrize("visits", [1, 3])
def test_stated_knots_without_a_penalty_agree_with_statsmodels(visits):
    cases = clinic(visits=visits)
    formula = fit(cases, STATED, c=1e9)[1]
    clustered = {"groups": cases.groups, "use_correction": False}
    options = {"cov_type": "cluster", "cov_kwds": clustered} if visits > 1 else {}
    theirs = sm.Logit(cases.y, textbook_design(cases.X)).fit(disp=0, **options)
    covariance = theirs.cov_params() * (300 / 299 if visits > 1 else 1)
    weights = [term.weights[0] for term in formula.terms]
    assert [*formula.intercepts, *weights] == pytest.approx(theirs.params, rel=1e-6)
    errors = np.sqrt(np.diag(covariance))[1:]
    assert [term.error for term in formula.terms] == pytest.approx(errors, rel=1e-5)
    assert formula.covariances[0][0] == pytest.approx(covariance[1:4, 1:4], rel=1e-5)


def test_three_classes_agree_with_statsmodels():
    cases = clinic(classes=3)
    formula = fit(cases, STATED, c=1e9)[1]
    theirs = sm.MNLogit(cases.y, textbook_design(cases.X)).fit(disp=0)
    ours = np.array([formula.intercepts, *(term.weights for term in formula.terms)])
    assert ours == pytest.approx(theirs.params, rel=1e-6)
    errors = np.sqrt([np.diag(block) for block in formula.covariances[0]])
    assert pytest.approx(theirs.bse[1:4], rel=1e-5) == errors.T


@pytest.mark.parametrize("classes", [2, 3])
def test_c_means_what_it_does_without_splines(classes):
    cases = clinic(classes)
    X = cases.X.copy()
    X[:, 1] = np.log(X[:, 1])
    curved = fit(cases, {"x1": "log"}, c=0.01)[0].predict_proba(cases.X)
    straight = fit(cases_of(X, cases.y, categorical=(2,)), "none", c=0.01)[0].predict_proba(X)
    assert curved == pytest.approx(straight, abs=1e-6)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("splines", ["auto", STATED])
@pytest.mark.parametrize("scope", [{}, {"columns": ["x3", "x1", "x2"]}])
def test_the_formula_and_the_graph_give_the_models_risks_even_for_odd_rows(classes, splines, scope):
    cases = clinic(classes, gaps=0.1)
    fitted, formula = fit(cases, splines, **scope)
    odd = [[np.nan] * 4, [-1e4, 0, 7, 1e4], [1e4, -3, 0, -1e4], [0, 1e9, 2, 0]]
    X = np.vstack([cases.X, odd])
    risks = fitted.predict_proba(X)
    assert softmax(np.c_[np.zeros(len(X)), formula.sums(X)], axis=1) == pytest.approx(risks)
    graph = graph_of(fitted, model_of(splines, **scope), cases).SerializeToString()
    saved = onnxruntime.InferenceSession(graph).run(["probabilities"], {"cases": X})[0]
    assert saved == pytest.approx(risks, abs=1e-6)


@pytest.mark.parametrize(
    ("is_skewed", "effect"),
    [(False, lambda x: x**2), (True, np.log), (False, lambda x: x), (True, lambda x: x / 2)],
    ids=["U", "logarithm", "straight", "straight and skewed"],
)
def test_a_planted_effect_is_recovered(is_skewed, effect):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(3000, 6))
    X[:, 0] = np.exp(X[:, 0]) if is_skewed else X[:, 0]
    formula = fit(cases_of(X, drawn(rng, effect(X[:, 0]) - 1)))[1]
    grid = np.zeros((19, 6))
    grid[:, 0] = np.quantile(X[:, 0], np.linspace(0.05, 0.95, 19))
    misses = formula.sums(grid)[:, 0] - effect(grid[:, 0])
    assert misses.std() < 0.15 * effect(grid[:, 0]).std()


@pytest.mark.parametrize(("columns", "visits"), [(10, 1), (130, 1), (10, 8)])
def test_noise_scores_chance_even_in_a_wide_table_or_with_repeated_patients(columns, visits):
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(4300, columns)), drawn(rng, np.full(4300, -1))
    patients = np.arange(300).repeat(visits)
    rows = X[patients] + rng.normal(0, 0.05, (len(patients), columns))
    risk = fit(cases_of(rows, y[patients], patients))[0].predict_proba(X[300:])[:, 1]
    assert 1 - np.mean((risk - y[300:]) ** 2) / y[300:].var() == pytest.approx(0, abs=0.03)


def test_a_missing_cell_counts_where_it_is_informative():
    formula = fit(clinic(rows=3000, gaps=0.15))[1]
    weights = {term.column: term.weights[0] for term in formula.terms if term.test == "missing"}
    assert weights[1] == pytest.approx(2, abs=0.5)
    assert abs(weights.get(3, 0)) < 0.3


def test_a_rare_level_is_read_as_a_missing_cell():
    cases = clinic(gaps=0.15)
    cases.y[np.isnan(cases.X[:, 2])] = 1
    cases.X[:2, 2] = 3
    fitted = fit(cases)[0]
    X = np.array([[50, 1, level, 0] for level in (3, np.nan, 0)])
    graph = graph_of(fitted, model_of("auto"), cases).SerializeToString()
    saved = onnxruntime.InferenceSession(graph).run(["probabilities"], {"cases": X})[0]
    for rare, missing, usual in saved[:, 1], fitted.predict_proba(X)[:, 1]:
        assert rare == missing > usual + 0.2


def test_a_few_typing_errors_hardly_change_the_risks():
    cases = clinic()
    X = cases.X.copy()
    X[:3, 0] *= 100
    spoilt = fit(cases_of(X, cases.y, categorical=(2,)))[0].predict_proba(cases.X)
    assert np.abs(spoilt - fit(cases)[0].predict_proba(cases.X)).mean() < 0.01


@pytest.mark.parametrize("seed", range(20))
def test_knots_limits_and_shifts_are_no_patients_values(seed):
    rng = np.random.default_rng(seed)
    rows, unit = rng.integers(12, 300), 10.0 ** rng.integers(-6, 7)
    X = rng.normal(size=(rows, 5))
    X[:, 1:3] = np.exp(2 * X[:, 1:3])
    X[:, 2] *= rng.random(rows) < 0.3
    X[3:, 3], X[2:, 4] = np.nan, np.arange(rows - 2) % 2
    fitted, formula = fit(cases_of(X * unit, np.arange(rows) % 2), c=100)
    stated = [end for ends in formula.limits for end in ends]
    stated += [number for term in formula.terms for number in (*term.knots, term.shift)]
    assert any(stated)
    assert all(float(f"{number:.3g}") == number for number in stated if number)
    assert 3 not in {term.column for term in formula.terms}
    assert np.isfinite(fitted.predict_proba(X * unit)).all()


def test_a_table_in_which_nothing_varies_gives_the_prevalence():
    cases = cases_of(np.ones((40, 2)), np.arange(40) % 4 // 3)
    fitted = fit(cases)[0]
    graph = graph_of(fitted, model_of("auto"), cases).SerializeToString()
    saved = onnxruntime.InferenceSession(graph).run(["probabilities"], {"cases": cases.X})[0]
    assert saved[:, 1] == pytest.approx(np.full(40, 0.25))


def test_a_weight_of_two_is_a_row_given_twice():
    cases, weights = clinic(), 1 + np.arange(900) % 2
    classifier = fit(cases, STATED, c=1e9)[0].classifier_
    weighted = classifier.fit(cases.X, cases.y, sample_weight=weights).predict_proba(cases.X)
    classifier.fit(cases.X.repeat(weights, axis=0), cases.y.repeat(weights))
    assert weighted == pytest.approx(classifier.predict_proba(cases.X), abs=1e-6)


def test_the_likelihoods_derivatives_are_those_of_its_loss():
    rng = np.random.default_rng(3)
    likelihood = Multinomial(with_ones(rng.normal(size=(50, 2))), np.arange(50) % 4, rng.random(50))
    at, steps = rng.normal(size=9), 1e-5 * np.eye(9)
    gradient, curvature = likelihood.derivatives(at)
    slopes = [likelihood.loss(at + step) - likelihood.loss(at - step) for step in steps]
    bends = [likelihood.derivatives(at + step)[0] - gradient for step in steps]
    assert gradient == pytest.approx(np.divide(slopes, 2e-5), abs=1e-6)
    assert curvature == pytest.approx(np.divide(bends, 1e-5), abs=1e-3)


def test_knots_are_one_value_and_a_list_of_forms_is_tuned():
    assert not model_of(STATED).is_tuned
    assert len(model_of(["none", "auto", STATED]).candidates()) == 3
    assert model_of(STATED).with_columns(["x1"]).keys["models.m.splines"] == {"x1": "log"}


@pytest.mark.parametrize(
    ("splines", "message"),
    [
        (True, "should be none, auto, or each column's knots"),
        ([30, 50, 70], "should be none, auto, or each column's knots"),
        ({"x0": 4}, "'x0' should have log, or three or more knots"),
        ({"x0": [30, 50]}, "three or more knots"),
        ({"x0": [30, 70, 50]}, "from low to high"),
        ({"x0": [30, "50", 70]}, "three or more knots"),
        ({"x9": "log"}, "there is no attribute 'x9'"),
        ({"x2": "log"}, "'x2' is a category"),
        ({"x3": "log"}, r"'x3' is 0 or less in row \d"),
        ({"x0": [300, 500, 700]}, "Are the knots in the column's unit"),
    ],
)
def test_unsuitable_splines_are_refused(splines, message):
    with pytest.raises(RoughdxError, match=message):
        fit(clinic(), splines)


@pytest.mark.parametrize("knots", [[40, 55, 86], [19, 40, 55]])
def test_an_outer_knot_beyond_the_values_is_refused(knots):
    with pytest.raises(RoughdxError, match="lies beyond all the values of 'x0'"):
        require_knots_within({"x0": knots}, clinic(), "splines")


def test_a_curve_outside_the_models_columns_is_refused():
    (candidate,) = model_of(STATED).candidates().values()
    require_curves_read(candidate, clinic(), [0, 1], "m")
    with pytest.raises(RoughdxError, match="'x1' is not among the model's `columns`"):
        require_curves_read(candidate, clinic(), [0, 2], "m")


def test_a_stated_logarithm_has_its_floor_just_below_the_least_value():
    cases = clinic()
    least = cases.X[:, 1].min()
    assert least / 5 <= fit(cases, STATED)[1].limits[1][0] <= least / 2


def test_a_very_wide_table_is_refused_only_with_splines():
    def is_refused(splines):
        limits = model_of(splines).limits(Shape(100, 600, 600, 3))
        return any(limit.found > limit.most for limit in limits)

    assert is_refused("auto")
    assert not is_refused("none")
