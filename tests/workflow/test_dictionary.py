"""A study with a dictionary, through the workflow and the commands."""

import shutil
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest
from project import Project

from roughdx.api.study_folder import prepare
from roughdx.errors import RoughdxError

DICTIONARY = """column,label,unit,levels,low,high
age,Age at entry,years,,18,110
route,Referral,,"2, Ward | 1, GP | 3, Self",,
smokes,,,"0, Yes | 1, No",,
dx,Diagnosis,,"1, sepsis | 0, no sepsis",,
"""


def patients():
    rng = np.random.default_rng(0)
    age, route = rng.uniform(20, 90, 120).round(1), rng.integers(1, 4, 120)
    ill = age + rng.normal(0, 20, 120) > 60
    smokes = rng.integers(0, 2, 120)
    return pl.DataFrame({"age": age, "route": route, "smokes": smokes, "dx": ill.astype(int)})


@pytest.fixture(scope="module")
def described(tmp_path_factory):
    """A study whose .gitignore, like that of an earlier release, lets no dictionary in."""
    here = Project(tmp_path_factory.mktemp("dictionary"))
    patients().write_csv(here / "t.csv")
    (here / "words.csv").write_text(DICTIONARY)
    options = ["--data", "t.csv", "--label", "dx", "--positive", "1", "--dictionary", "words.csv"]
    here.call("roughdx", "init", "s", *options)
    study = Project(here / "s")
    assert (study / "dictionary.csv").read_text() == DICTIONARY
    study.edit(".gitignore", "!/dictionary.csv\n", "")
    data = {"path": "data/raw/t.csv", "label": "dx", "positive": 1, "dictionary": "dictionary.csv"}
    settings = {"evaluation": {"folds": 3, "repeats": 1}, "studies": {"s": {"data": data}}}
    study.write_params(settings | {"models": {"logistic": {"kind": "logistic"}}})
    study.run()
    return study


def test_git_keeps_it_and_dvc_does_not(described):
    assert "dictionary.csv" in described.call("git", "ls-files").split()
    assert not (described / "dictionary.csv.dvc").exists()


def test_an_impossible_value_gets_no_call_even_from_the_model_alone(described, tmp_path):
    (tmp_path / "new.csv").write_text("age,route,smokes\n110,1,0\n560,1,0\n50,7,0\n")
    shutil.copy(described / "models/s/logistic.onnx", tmp_path)
    for place, model, name in (
        (described, "logistic", "Age at entry (years)"),
        (Project(tmp_path), "logistic.onnx", "age"),
    ):
        output = ["-o", tmp_path / "calls.csv", "--force"]
        said = place.call("roughdx", "predict", tmp_path / "new.csv", "--model", model, *output)
        assert f"1 of 3 rows: {name} is outside its possible values (18 to 110)." in said
        calls = pl.read_csv(tmp_path / "calls.csv")
        assert calls["probability_1"].is_null().to_list() == [False, True, True]
        assert calls["no_call"][2] == "route is outside its possible values (2, 1, 3)"


def test_yes_and_no_follow_the_dictionarys_codes_even_from_the_model_alone(described, tmp_path):
    (tmp_path / "new.csv").write_text("age,route,smokes\n50,1,No\n50,1,1\n50,1,yes\n50,1,0\n")
    shutil.copy(described / "models/s/logistic.onnx", tmp_path)
    for place, model in ((described, "logistic"), (Project(tmp_path), "logistic.onnx")):
        output = ["-o", tmp_path / "calls.csv", "--force"]
        place.call("roughdx", "predict", tmp_path / "new.csv", "--model", model, *output)
        no, coded_no, yes, coded_yes = pl.read_csv(tmp_path / "calls.csv")["probability_1"]
        assert no == coded_no != coded_yes == yes


def test_a_meaning_in_place_of_its_code_is_refused(described, tmp_path):
    (tmp_path / "new.csv").write_text("age,route,smokes\n50,1,0\n50,ward,0\n")
    predict = ["roughdx", "predict", tmp_path / "new.csv", "--model", "logistic"]
    said = described.call(*predict, fails=True)
    assert "'ward' in data row 2 is the dictionary's meaning of the code 2." in said


def test_new_words_fail_verify_and_retrain_nothing_but_new_levels_do(described, tmp_path):
    study = described.copy(tmp_path / "s")
    study.edit("dictionary.csv", "Age at entry,years", "Age on arrival,y")
    study.edit("dictionary.csv", "Ward", "Inpatient")
    assert "dictionary.csv is not the data" in study.call("roughdx", "verify", fails=True)
    predict = ["roughdx", "predict", "data/raw/t.csv", "--model", "logistic"]
    assert "fitted before" not in study.call(*predict)
    jobs = study.jobs()
    assert "read_dictionary/all" in jobs
    assert not [job for job in jobs if job.startswith(("clean", "split", "train", "score"))]
    assert "Age on arrival" in (study / "reports/report.html").read_text()
    assert "Verified." in study.call("roughdx", "verify")
    study.edit("dictionary.csv", "2, Inpatient | 1, GP", "1, GP | 2, Inpatient")
    assert "these changed: parameter studies.s.data.dictionary_coding" in study.call(*predict)
    assert "train_baseline" in study.run("--dry-run")


def test_a_bundle_is_rebuilt_from_its_own_copy(described, tmp_path):
    described.call("roughdx", "bundle", tmp_path / "b.zip")
    assert ZipFile(tmp_path / "b.zip").read("dictionaries/s.csv").decode() == DICTIONARY
    (tmp_path / "dictionary.csv").write_text("The auditor's own file.")
    table = described / "data/raw/t.csv"
    assert "Verified." in Project(tmp_path).call("roughdx", "verify", "b.zip", "--data", table)


def test_run_study_renews_its_own_dictionary_and_keeps_an_edited_one(tmp_path):
    folder, arguments = tmp_path / "s", {"label": "dx", "positive": 1}
    saved, words = folder / "dictionary.csv", tmp_path / "words.csv"
    words.write_text(DICTIONARY)
    prepare(folder, patients().rename({"age": "Age (years)"}), arguments)
    assert "Age (years),Age,years" in saved.read_text()
    prepare(folder, patients(), arguments | {"dictionary": words})
    assert saved.read_text() == DICTIONARY
    saved.write_text(edited := DICTIONARY.replace("Referral", "Route"))
    prepare(folder, patients(), arguments)
    with pytest.raises(RoughdxError, match="not replaced"):
        prepare(folder, patients(), arguments | {"dictionary": words})
    assert saved.read_text() == edited
