"""The exported classifiers on data frames with text columns and missing cells."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks
from studies import made_up

import roughdx
from roughdx import AutoClassifier, BPClassifier, PointsClassifier
from roughdx.evaluation.fitting import fit_all
from roughdx.models.model import Model
from roughdx.models.sections import Tuning
from roughdx.models.training import Training

CLASSIFIERS = [
    getattr(roughdx, name)()
    for name in roughdx.__all__
    if name.endswith("Classifier") and name != "RankedPCAClassifier"
]
CLASSIFIERS += [BPClassifier(epochs=200), roughdx.RankedPCAClassifier(BPClassifier(random_state=0))]


def patients(rows=150):
    """Only the text column `pain` tells who is ill."""
    rng = np.random.default_rng(0)
    pain = rng.choice(["none", "mild", "severe"], rows).tolist()
    columns = {
        "age": rng.uniform(20, 90, rows).tolist(),
        "pain": pain,
        "sex": rng.choice(["f", "m"], rows).tolist(),
        "smoker": (rng.random(rows) < 0.4).tolist(),
    }
    labels = ["ill" if level == "none" else "well" for level in pain]
    for start, cells in enumerate(columns.values()):
        cells[start::30] = [None] * len(cells[start::30])
    return columns, labels


def seeded(classifier):
    return clone(classifier).set_params(
        **{key: 0 for key in classifier.get_params() if key == "random_state"}
    )


@parametrize_with_checks([AutoClassifier(folds=2)])
def test_auto_is_a_scikit_learn_estimator(estimator, check):
    check(estimator)


def test_auto_is_the_workflows_model():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(90, 3))
    cases = made_up(X, (X[:, 0] > rng.normal(size=90)).astype(int), np.arange(90) // 2)
    training = Training(7, Model.of("models.auto", {"kind": "auto"}, {}), Tuning())
    in_workflow = fit_all(training.build(cases, "all"), cases)
    exported = AutoClassifier(random_state=7).fit(X, cases.y, cases.groups)
    assert np.array_equal(exported.predict_proba(X), in_workflow.predict_proba(X))


@pytest.mark.parametrize("classifier", CLASSIFIERS, ids=repr)
def test_text_is_learnt_alike_from_polars_and_pandas(classifier):
    columns, labels = patients()
    frames = pl.DataFrame(columns), pd.DataFrame(columns)
    first, second = (seeded(classifier).fit(frame, pl.Series(labels)) for frame in frames)
    assert first.score(frames[0], labels) > 0.9
    assert first.feature_names_in_.tolist() == list(columns)
    assert np.array_equal(first.predict_proba(frames[0]), second.predict_proba(frames[1]))


@pytest.mark.parametrize(
    "classifier", [AutoClassifier(), BPClassifier(), PointsClassifier()], ids=repr
)
def test_neither_a_columns_storage_nor_the_other_rows_change_a_prediction(classifier):
    columns, labels = patients()
    frame = pl.DataFrame(columns)
    fitted = seeded(classifier).fit(frame, labels)
    expected = fitted.predict_proba(frame)
    nullable = pd.DataFrame(columns).convert_dtypes()
    as_text = frame.cast({"age": pl.String, "pain": pl.Categorical})
    for stored in nullable, nullable.astype({"pain": "category"}), as_text:
        assert np.array_equal(fitted.predict_proba(stored), expected)
    assert fitted.predict_proba(frame[1]) == pytest.approx(expected[1:2])
    unseen = frame[1].with_columns(pain=pl.lit("unheard of"))
    assert frame[1, "pain"] is None
    assert fitted.predict_proba(unseen) == pytest.approx(expected[1:2])


def test_a_frame_of_numbers_gives_what_its_array_gives():
    X = np.random.default_rng(0).normal(size=(60, 3))
    fitted = [
        BPClassifier(random_state=0).fit(table, X[:, 0] > 0) for table in (X, pd.DataFrame(X))
    ]
    assert np.array_equal(fitted[0].predict_proba(X), fitted[1].predict_proba(X))


def test_columns_keep_their_numbers_and_further_indicators_follow():
    columns, labels = patients()
    card = PointsClassifier(conditions=1).fit(pl.DataFrame(columns), labels)
    names = card.coding_.input_names
    assert names == ["age", "pain = mild", "sex = m", "smoker", "pain = none", "pain = severe"]
    assert names[card.columns_[0]] == "pain = none"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ([f"P{row}" for row in range(150)], "'extra' has 150 different texts"),
        (["<0.1", *map(str, range(149))], "'extra' mixes numbers with text such as '<0.1'"),
        ([datetime.date(2020, 1, 1)] * 150, "'extra' holds neither numbers nor text"),
    ],
)
def test_a_column_that_is_no_attribute_is_named(cells, message):
    columns, labels = patients()
    with pytest.raises(ValueError, match=message):
        AutoClassifier().fit(pl.DataFrame(columns | {"extra": cells}), labels)


def test_missing_labels_and_new_cases_of_another_form_are_refused():
    columns, labels = patients()
    frame = pl.DataFrame(columns)
    with pytest.raises(ValueError, match="missing labels"):
        PointsClassifier().fit(frame, pl.Series([None, *labels[1:]]))
    card = PointsClassifier().fit(frame, labels)
    with pytest.raises(ValueError, match="must be a frame"):
        card.predict(np.zeros((1, 4)))
    with pytest.raises(ValueError, match="same order"):
        card.predict(frame.select(frame.columns[::-1]))
    with pytest.raises(ValueError, match="'age' had numbers in training, but has 'old'"):
        card.predict(frame.with_columns(age=pl.lit("old")))
