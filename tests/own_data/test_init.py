import json
import re
import shutil
import subprocess
import sys
from importlib.metadata import version

import numpy as np
import polars as pl
import pytest
from pages import opened, visit
from project import ENVIRONMENT, Project

from roughdx.config.params import load_params
from roughdx.provenance.environment import REQUIREMENTS, refresh


def table(folder, ill=12, **more):
    rng = np.random.default_rng(0)
    labels = ["=ill <i>"] * ill + ["well"] * (40 - ill)
    columns = {"<b>a.b[0]</b> {x} $(y)": rng.normal(size=40).round(2), "d'x: #": labels}
    pl.DataFrame(columns | more).write_csv(folder / "my [1].csv")
    return ["--data", "my [1].csv", "--label", "d'x: #", "--positive", "=ill <i>"]


def test_without_data_it_sets_up_wisconsin_and_then_overwrites_nothing(tmp_path):
    here = Project(tmp_path)
    here.call("roughdx", "init", "s")
    params = load_params(tmp_path / "s/params.yaml")
    assert list(params.studies) == ["wisconsin"]
    assert (tmp_path / "s" / f"{params.studies['wisconsin'].data.path}.dvc").exists()
    study = Project(tmp_path / "s")
    study.call("git", "add", ".")
    assert {"README.md", "params.schema.json"} <= set(study.call("git", "ls-files").split())
    (tmp_path / "s/params.yaml").write_text("mine")
    (tmp_path / "s/Snakefile").unlink()
    assert "overwrites nothing" in here.call("roughdx", "init", "s", fails=True)
    assert (tmp_path / "s/params.yaml").read_text() == "mine"
    assert not (tmp_path / "s/Snakefile").exists()


def test_a_teams_readme_is_kept(tmp_path):
    (tmp_path / "README.md").write_text("ours")
    Project(tmp_path).call("roughdx", "init", ".")
    assert (tmp_path / "README.md").read_text() == "ours"


@pytest.mark.parametrize(("ill", "drop", "said"), [(3, 0, "Too few"), (12, 2, "positive")])
def test_a_table_that_cannot_be_studied_leaves_no_folder(tmp_path, ill, drop, said):
    options = table(tmp_path, ill)[: 6 - drop]
    assert said in Project(tmp_path).call("roughdx", "init", "s", *options, fails=True)
    assert not (tmp_path / "s").exists()


def test_odd_names_stay_text_and_a_giveaway_is_on_the_first_screen(tmp_path, browser):
    options = table(tmp_path, ill=15, chemo=["yes"] * 15 + ["no"] * 25)
    Project(tmp_path).call("roughdx", "init", "a $study", *options, "--keep", "chemo")
    project = Project(tmp_path / "a $study")
    text = (project / "params.yaml").read_text().partition("    models: [")[0]
    (project / "params.yaml").write_text(text + "    models: [rs_bp]\n")
    project.run()
    page = opened(browser, project)
    assert "chemo alone gives the label away" in page.inner_text("#summary")
    assert "=ill <i>" in page.inner_text("#summary")
    visit(page, "a_study")
    assert page.locator("svg text", has_text="<b>a.b[0]</b>").count() >= 1
    assert page.locator("main b, main i").count() == 0
    assert page.faults == []
    assert ",'=ill <i>," in (project / "reports/a_study/predictions.csv").read_text()
    project.call("roughdx", "verify")


def test_the_kidney_table_runs_end_to_end(tmp_path, outside_data):
    shutil.copy(outside_data / "saved-forms/kidney_disease.csv", tmp_path)
    options = ["--data", "kidney_disease.csv", "--label", "classification", "--positive", "ckd"]
    Project(tmp_path).call("roughdx", "init", "kidney", *options)
    project = Project(tmp_path / "kidney")
    project.edit("params.yaml", "folds: 10\n  repeats: 5", "folds: 3\n  repeats: 1")
    project.run()
    accuracy = {name: own["accuracy"] for name, own in project.metrics()["kidney"].items()}
    assert accuracy.pop("no_skill") == 0.625
    assert min(accuracy.values()) > 0.9
    names = next((project / "results").rglob("names.json")).read_text()
    assert "id" not in json.loads(names)["features"]


def test_help_loads_no_heavy_library_and_bad_usage_exits_with_two(tmp_path):
    ask = "import sys, roughdx.cli.arguments as c; c.parser(); print(*sys.modules)"
    loaded = Project(tmp_path).call(sys.executable, "-c", ask).split()
    assert not {"numpy", "polars", "pydantic"} & set(loaded)
    done = subprocess.run(["roughdx", "init", "s", "--label", "x"], cwd=tmp_path, env=ENVIRONMENT)
    assert done.returncode == 2


def test_the_environment_is_recorded_and_kept_current_unless_the_file_is_the_teams(
    tmp_path, monkeypatch
):
    Project(tmp_path).call("roughdx", "init", "s")
    monkeypatch.chdir(tmp_path / "s")
    pinned = REQUIREMENTS.read_text()
    assert f"\nscikit-learn=={version('scikit-learn')}\n" in pinned and "\nroughdx==" not in pinned
    for older, after in (
        (re.sub(r"environment \w+", "environment 0", pinned), pinned),
        ("mine", "mine"),
    ):
        REQUIREMENTS.write_text(older)
        refresh()
        assert REQUIREMENTS.read_text() == after
