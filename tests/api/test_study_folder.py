"""What repeated calls of `run_study` do to a folder, short of running the workflow."""

import shutil

import clinic_table
import pandas as pd
import polars as pl
import pytest

import roughdx
from roughdx import RoughdxError
from roughdx.api.study_folder import EXTERNAL, LAST_CALL, TABLE, prepare
from roughdx.config.params import load_params

CASES = clinic_table.table()
CALL = {"label": "dx", "positive": "ill", "id": "patient", "models": ["logistic"]}


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first") / "flu"
    prepare(folder, CASES, CALL)
    return folder


@pytest.fixture
def folder(first, tmp_path):
    return shutil.copytree(first, tmp_path / "renamed")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(folder, old, new):
    text = (folder / "params.yaml").read_text()
    assert old in text
    (folder / "params.yaml").write_text(text.replace(old, new, 1))


def params(folder):
    return load_params(folder / "params.yaml")


def test_the_same_call_changes_nothing_even_from_pandas(folder):
    before = contents(folder)
    assert (folder / f"{TABLE}.dvc") in before
    assert prepare(folder, CASES, CALL) == "flu"
    assert contents(folder) == before
    prepare(folder, pd.DataFrame(CASES.to_dict(as_series=False)), CALL)
    assert pl.read_parquet(folder / TABLE).equals(CASES)


def test_new_arguments_are_written_around_the_users_edits(folder):
    edit(folder, "seed: 1 #", "seed: 7 # mine,")
    more = {"models": {"ridge": {"kind": "logistic", "c": 0.1}}, "evaluation": {"folds": 3}}
    prepare(folder, CASES.head(400), CALL | more | {"title": "a: #b", "external": CASES.tail(20)})
    changed = params(folder)
    study = changed.studies["flu"]
    assert (changed.seed, changed.evaluation.folds) == (7, 3)
    assert (study.title, study.models, study.external.path) == ("a: #b", ["ridge"], EXTERNAL)
    assert [len(pl.read_parquet(folder / name)) for name in (TABLE, EXTERNAL)] == [400, 20]

    prepare(folder, CASES, CALL)
    restored = params(folder)
    assert (restored.seed, restored.evaluation.folds) == (7, 10)
    assert restored.studies["flu"].title is restored.studies["flu"].external is None
    assert "# mine," in (folder / "params.yaml").read_text()


def test_an_edit_of_an_argument_is_kept_with_a_warning_or_stops_the_call(folder):
    edit(folder, "models: [logistic]", "models: [svm]")
    before = contents(folder)
    with pytest.warns(UserWarning, match=r"studies.flu.models.*svm.*logistic.*is kept"):
        prepare(folder, CASES, CALL)
    with pytest.raises(RoughdxError, match=r"svm.*points.*not replaced"):
        prepare(folder, CASES.head(400), CALL | {"models": ["points"]})
    assert contents(folder) == before


def test_a_table_that_the_user_replaced_is_not_overwritten(folder):
    CASES.head(300).write_parquet(folder / TABLE)
    with pytest.raises(RoughdxError, match="move it out of the way"):
        prepare(folder, CASES, CALL)
    assert len(pl.read_parquet(folder / TABLE)) == 300


def test_a_clone_takes_the_same_call(folder):
    for name in (LAST_CALL, TABLE):
        (folder / name).unlink()
    prepare(folder, CASES, CALL)
    assert pl.read_parquet(folder / TABLE).equals(CASES)


def test_a_study_of_another_table_is_left_alone(folder):
    edit(folder, TABLE, "data/raw/mine.csv")
    with pytest.raises(RoughdxError, match="Choose a new folder"):
        prepare(folder, CASES, CALL)


@pytest.mark.parametrize(
    ("frame", "arguments", "message"),
    [
        (CASES, {"label": "dz"}, "'dz'"),
        (CASES, {"models": ["logistc"]}, "Did you mean 'logistic'"),
        (CASES, {"treshold": 1}, "Did you mean 'threshold'"),
        (CASES, {"evaluation": {"folds": 1}}, "evaluation.folds"),
        (CASES, {"title": object()}, "title: should be made of"),
        (CASES, {"cores": 0}, "cores: should be"),
        (CASES.clear(), {}, "^The frame has no data rows"),
        (CASES.with_columns(copy="dx"), {}, "copy"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(folder, tmp_path, frame, arguments, message):
    before = contents(tmp_path)
    for place in (folder, tmp_path / "new"):
        with pytest.raises(RoughdxError, match=message):
            roughdx.run_study(frame, place, **CALL | arguments)
    assert contents(tmp_path) == before
