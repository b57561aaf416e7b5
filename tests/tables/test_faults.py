"""Small tables that each show a way of being misread, and real ones that must draw no question."""

import numpy as np
import pytest
from project import ROOT
from studies import cross_validate, settings_of

from roughdx.data.tables.clean import clean
from roughdx.data.tables.spec import Data
from roughdx.errors import RoughdxError
from roughdx.models.predicting import data_spec, predict
from roughdx.models.saved import SavedModel
from roughdx.models.saving import model_file


@pytest.fixture
def fault(outside_data):
    def read(name, label, **settings):
        path = str(outside_data / "faults" / name)
        return clean(Data(path=path, label=label, **settings), need_positive=False)

    return read


def accuracy(model, cases):
    made = cross_validate(model, cases, folds=5, repeats=2)[0]
    return (made.truth == made.predicted).mean()


SUFFIX = {"id_pattern": "(.+)_"}


@pytest.mark.parametrize(
    ("name", "label", "settings", "rows", "features", "groups", "missing"),
    [
        ("merged-id.xlsx", "diagnosis", {}, 48, 3, 12, 0),
        ("id-on-first-row-only.csv", "diagnosis", {}, 48, 3, 12, 0),
        ("visits-name.csv", "dx", {}, 200, 3, 50, 0),
        ("visits-mrno.csv", "dx", {}, 200, 3, 50, 0),
        ("id-with-repeat-suffix.csv", "diagnosis", SUFFIX, 48, 3, 12, 0),
        ("id-with-repeat-suffix-name.csv", "diagnosis", SUFFIX | {"id": "name"}, 48, 3, 12, 0),
        ("decimal-ids.parquet", "lab", {}, 60, 1, 60, 0),
        ("hpv-first.csv", "dx", {}, 100, 2, 100, 0),
        ("icd-first.csv", "dx", {}, 200, 2, 200, 0),
        ("platelets-sorted.csv", "dx", {"keep": ["platelets"]}, 200, 2, 200, 0),
        ("sentinel.csv", "dx", {}, 240, 2, 240, 23),
        ("sentinel-minus-9.csv", "diagnosis", {}, 40, 3, 40, 17),
        ("zero-means-missing.csv", "diagnosis", {"missing": {"sodium": [0]}}, 40, 4, 40, 8),
        ("missing-mark-hits-numbers.csv", "diagnosis", {"missing": ["1.25."]}, 40, 3, 40, 1),
        ("stray-cell.xlsx", "diagnosis", {}, 40, 3, 40, 0),
        ("inline-comment.arff", "c", {}, 3, 2, 3, 0),
        ("tabs.arff", "c", {}, 2, 2, 2, 0),
        ("spss.sav", "diagnosis", {}, 40, 3, 40, 0),
        ("stata.dta", "diagnosis", {}, 40, 3, 40, 0),
        ("keel-header.dat", "diagnosis", {}, 40, 3, 40, 0),
        ("names-differ-in-case.csv", "diagnosis", {}, 40, 5, 40, 0),
        ("name-twice.csv", "diagnosis", {"ignore": [4]}, 40, 3, 40, 0),
        ("second-sheet-header-only.xlsx", "diagnosis", {}, 40, 3, 40, 0),
        ("giveaway.csv", "dx", {"ignore": ["chemo"]}, 200, 1, 200, 0),
    ],
)
def test_it_is_read_rightly(fault, name, label, settings, rows, features, groups, missing):
    cases, _ = fault(name, label, **settings)
    assert cases.X.shape == (rows, features)
    assert (len(set(cases.groups)), np.isnan(cases.X).sum()) == (groups, missing)
    assert len(cases.classes) == 2


@pytest.mark.parametrize(
    ("name", "label", "message"),
    [
        ("id-with-repeat-suffix.csv", "diagnosis", "'SubjectID'.*data.id_pattern"),
        ("id-with-repeat-suffix-name.csv", "diagnosis", "'name'.*data.id_pattern"),
        ("id-mid-table-no-header.txt", "5", "'column_3'.*data.id"),
        ("platelets-sorted.csv", "dx", "'platelets'.*data.keep"),
        ("giveaway.csv", "dx", "'chemo'.*data.ignore.*data.keep"),
        ("inf-label.csv", "diagnosis", "'inf'.*data.missing"),
        ("weights.arff", "c", "weights"),
    ],
)
def test_it_stops_and_asks(fault, name, label, message):
    with pytest.raises(RoughdxError, match=message):
        fault(name, label)


def test_types_and_values(fault):
    assert fault("hpv-first.csv", "dx")[0].levels[0] and fault("icd-first.csv", "dx")[0].levels[0]
    assert fault("percent.xlsx", "lab")[0].X.tolist() == fault("percent.csv", "lab")[0].X.tolist()
    quoted = fault("single-quotes.csv", "3")[0]
    assert (quoted.classes, quoted.levels) == (["ill", "well"], [["old", "young"], None])
    assert fault("zero-means-missing.csv", "diagnosis", missing=[0])[0].classes == ["0", "1"]


def test_what_is_pointed_out(fault):
    zeros = fault("zero-means-missing.csv", "diagnosis")[1].columns
    assert {one.name: one.odd_zeros for one in zeros if one.odd_zeros} == {"sodium": 8}
    wild = fault("outlier.csv", "dx")[1].columns
    assert {one.name: one.outliers for one in wild if one.outliers} == {"creatinine": (11,)}
    gappy = fault("missing-informative.csv", "dx")[1].columns
    assert [one.name for one in gappy if one.gaps_predict] == ["troponin"]


@pytest.mark.parametrize("name", ["visits-name.csv", "visits-mrno.csv"])
def test_a_forest_scores_chance_on_noise(fault, name):
    assert accuracy("random_forest", fault(name, "dx")[0]) < 0.65


@pytest.mark.parametrize("model", ["bp", "logistic"])
def test_a_code_no_longer_hides_the_signal(fault, model):
    assert accuracy(model, fault("sentinel.csv", "dx")[0]) > 0.86


def test_predictions(fault, outside_data):
    def predicted(cases, name):
        training = settings_of("logistic")
        fitted = training.build(cases, "all").fit(cases.X, cases.y)
        lineage = {
            "step": {"id": "s/train_baseline/cv.logistic", "params": {}},
            "upstream": {"clean": {"params": {}}},
        }
        model = SavedModel(model_file(fitted, training.model, cases, lineage))
        return predict(model, data_spec(model, str(outside_data / "faults" / name), {}))

    blank = predicted(fault("base.csv", "Diagnosis")[0], "new-allmiss.csv")
    assert blank["predicted"].is_null().to_list() == [True, False]
    german = fault("de.csv", "dx", decimal=",")[0]
    assert predicted(german, "de-new-one.csv")["out_of_range"].to_list() == [
        german.X[:, 0].max() < 15200
    ]
    assert predicted(german, "de-new-one.csv")["predicted"].to_list() == ["yes"]


def test_real_tables_draw_no_question(outside_data):
    tables = dict.fromkeys((outside_data / "clinical").glob("*.csv"), "outcome")
    tables |= dict.fromkeys((ROOT / "data/samples").glob("*.csv"), "diagnosis")
    assert len(tables) == 14
    for path, label in tables.items():
        _, account = clean(Data(path=str(path), label=label), need_positive=False)
        assert {one.role for one in account.columns} == {"feature", "label"}, path
        assert not any(one.coded for one in account.columns), path
