"""A team follows docs/your-data.md, with roughdx installed from a wheel."""

import io
import json
import re
import shlex
import shutil
import sys

import jsonschema
import polars as pl
import pytest
from project import DEFAULTS, ROOT, SAMPLE, Project
from ruamel.yaml import YAML

COLUMNS = ["PatientID", *DEFAULTS["studies"]["wisconsin"]["data"]["columns"][1:-1], "Diagnosis"]
TABLE = pl.read_csv(SAMPLE, has_header=False, new_columns=COLUMNS, null_values="?").with_columns(
    Diagnosis=pl.col("Diagnosis").replace_strict({2: "benign", 4: "Malignant"}),
    side=pl.Series(["left", "right", "</script><b>"] * 233),
)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The environment of a user whose roughdx is the built wheel, not this checkout."""
    folder = tmp_path_factory.mktemp("wheel")
    Project(ROOT).call(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder)
    shutil.unpack_archive(next(folder.glob("*.whl")), folder / "site", "zip")
    return {"PYTHONPATH": str(folder / "site")}


@pytest.fixture(scope="module")
def team(tmp_path_factory, installed):
    project = Project(tmp_path_factory.mktemp("team"), installed)
    TABLE.write_excel(project / "cases.xlsx")
    for line in re.findall(r"^\$ (.*)", (ROOT / "docs/your-data.md").read_text(), re.MULTILINE):
        if line.startswith("cd "):
            project = Project(project / line[3:], installed)
            TABLE.drop("Diagnosis").tail(5).write_csv(project / "new-cases.csv")
            shrink(project)
            continue
        if line.startswith("snakemake") and (project / "reports").exists():
            project.first = project.metrics()
            TABLE.head(500).write_excel(project / "data/raw/cases.xlsx")
        project.call(*shlex.split(line))
    project.commit()
    return project


def shrink(project):
    text = (project / "params.yaml").read_text()
    text = re.sub(r"    models: \[.*", "    models: [rs_ga_bp]", text)
    (project / "params.yaml").write_text(text.replace("repeats: 5", "repeats: 1"))


def predicted(team, table, *options):
    table.write_csv(team / "more.csv")
    team.call("roughdx", "predict", "more.csv", "-o", "out.csv", "--force", *options)
    return pl.read_csv(io.BytesIO((team / "out.csv").read_bytes()))


def test_the_wheel_ran_and_has_the_code_hash_of_the_checkout(team, installed):
    ask = "from roughdx.provenance import keys; print(keys.HOME, keys.code_hash())"
    home, code = team.call(sys.executable, "-c", ask).split()
    assert home.startswith(installed["PYTHONPATH"])
    assert code == Project(ROOT).call(sys.executable, "-c", ask).split()[1]
    assert team.metrics()["my_study"]["rs_ga_bp"]["accuracy"] > 0.93


def test_another_clone_gets_the_old_numbers_back(team, tmp_path, installed):
    moved = json.loads(team.call("dvc", "metrics", "diff", "HEAD~1", "--json"))
    assert "my_study.rs_ga_bp.accuracy" in moved["reports/metrics.json"]
    team.call("dvc", "remote", "add", "--local", "-d", "store", tmp_path / "store")
    team.call("dvc", "push", "--all-commits")
    team.call("git", "clone", "--quiet", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone", installed)
    clone.call("git", "checkout", "--quiet", "HEAD~1")
    clone.call("dvc", "remote", "add", "--local", "-d", "store", tmp_path / "store")
    clone.call("dvc", "pull")
    (clone / "reports/metrics.json").unlink()
    clone.run()
    assert clone.metrics() == team.first != team.metrics()
    assert clone.call("git", "status", "--porcelain") == ""


def test_the_study_has_a_readme_and_settings_that_an_editor_can_check(team):
    assert "snakemake --cores all" in (team / "README.md").read_text()
    settings = (team / "params.yaml").read_text()
    schema = re.match(r"# yaml-language-server: \$schema=(.*)", settings)[1]
    jsonschema.validate(YAML(typ="safe").load(settings), json.loads((team / schema).read_text()))


def test_git_takes_no_patient_row(team):
    predicted(team, TABLE)
    team.call("git", "add", "-A")
    tracked = team.call("git", "ls-files").splitlines()
    assert "data/raw/cases.xlsx.dvc" in tracked
    for name in tracked:
        assert not re.search(r"\b(1000025|897471)\b", (team / name).read_text()), name


def test_predict_matches_columns_by_name_and_keeps_order_and_id(team):
    new = TABLE.tail(199)
    straight = predicted(team, new)
    assert straight["PatientID"].equals(new["PatientID"])
    assert (straight["predicted"] == new["Diagnosis"]).mean() > 0.95
    shuffled = predicted(team, new.reverse().select(reversed(new.columns)).drop("Diagnosis"))
    assert shuffled.reverse().drop("row").equals(straight.drop("row"))


def test_predict_flags_what_training_never_saw_and_keeps_text_inert(team):
    new = TABLE.head(3).with_columns(
        mitoses=pl.Series([1, 11, None]),
        side=pl.Series(["left", "both", "left"]),
        PatientID=pl.Series(["=1+1", "007", "x"]),
    )
    out = predicted(team, new, "--model", "models/my_study/rs_ga_bp.onnx")
    assert out["PatientID"].to_list() == ["'=1+1", "007", "x"]
    assert out["out_of_range"].to_list() == [False, True, False]
    assert out["out_of_range_columns"][1] == "mitoses; side"
    assert out["missing_values"].to_list() == [0, 0, 1]
    assert out["missing_columns"].to_list() == [None, None, "mitoses"]


def test_predict_makes_no_call_without_what_the_model_relies_on(team):
    blank = [pl.lit(None).alias(name) for name in COLUMNS[1:-1]]
    rows = [TABLE.head(1), TABLE.head(1).with_columns(blank)]
    out = predicted(
        team, pl.concat([*rows, rows[1].with_columns(side=None)], how="vertical_relaxed")
    )
    assert out["predicted"].to_list() == ["benign", None, None]
    assert out["probability_benign"].is_null().to_list() == [False, True, True]
    assert out["no_call"].is_null().to_list() == [True, False, False]


@pytest.mark.parametrize("without", [(), ("results",)])
def test_predict_checks_the_bytes_of_the_published_model(team, tmp_path, without):
    other = team.copy(tmp_path / "other", without)
    other.call("roughdx", "predict", "new-cases.csv")
    with (other / "models/my_study/rs_ga_bp.onnx").open("ab") as model:
        model.write(b" ")
    assert "is not the model" in other.call("roughdx", "predict", "new-cases.csv", fails=True)


def test_predict_refuses_a_missing_column_and_never_overwrites_its_input(team):
    TABLE.drop("mitoses").write_csv(team / "less.csv")
    assert "mitoses" in team.call("roughdx", "predict", "less.csv", fails=True)
    team.call("roughdx", "predict", "new-cases.csv", "-o", "new-cases.csv", "--force", fails=True)


def test_predict_refuses_a_model_that_the_report_is_not_about(team, tmp_path):
    other = team.copy(tmp_path / "other")
    other.call("git", "checkout", "--quiet", "HEAD~1", "--", "reports")
    assert "snakemake" in other.call("roughdx", "predict", "new-cases.csv", fails=True)
