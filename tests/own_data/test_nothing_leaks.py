"""Patients' values stay out of git and the report, their table can be had back, and no file of
the user's is deleted."""

import re

import numpy as np
import polars as pl
import pytest
from pages import opened
from project import Project

DOCTORS = ["Quillfeather", "Zabriskie", "Oyelaran"]


def table(extremes=(1.2345, 98.7654)):
    rng = np.random.default_rng(0)
    marker, doctor = rng.uniform(20, 60, 150).round(3), rng.integers(3, size=150)
    ill = marker / 10 + doctor + rng.normal(size=150) > 5
    marker[[marker.argmin(), marker.argmax()]] = extremes
    scan = pl.Series(rng.normal(size=150).round(2))
    scan = scan.scatter(np.flatnonzero(rng.random(150) < 0.7 - 0.6 * ill), None)
    columns = {"marker": marker, "doctor": np.array(DOCTORS)[doctor], "scan": scan}
    return pl.DataFrame(columns | {"dx": np.where(ill, "ill", "well")})


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A study inside another repository, run under a temporary folder with a long name."""
    outer = Project(tmp_path_factory.mktemp("outer"))
    outer.call("git", "init", "--quiet")
    table().write_csv(outer / "cases.csv")
    outer.call("roughdx", "init", "s", "--data", "cases.csv", "--label", "dx", "--positive", "ill")
    (long := tmp_path_factory.mktemp("tmp") / ("t" * 120)).mkdir()
    project = Project(outer / "s", {"TMPDIR": str(long)})
    project.edit("params.yaml", "folds: 10\n  repeats: 5", "folds: 2\n  repeats: 1")
    text = (project / "params.yaml").read_text().partition("    models: [")[0]
    (project / "params.yaml").write_text(
        text + "    models: [rule_network]\n    show_levels: false\n"
    )
    project.run()
    project.commit()
    return project


def rules(project):
    return re.findall(r'"condition": "(.*?)"', (project / "reports/provenance.json").read_text())


def test_neither_repository_takes_the_table(made):
    assert not Project(made.folder.parent).call("git", "ls-files")
    assert not [name for name in made.call("git", "ls-files").split() if name.endswith("cases.csv")]


def test_no_planted_value_or_name_is_published(made):
    assert all(any(name in rule for rule in rules(made)) for name in ("marker", "doctor"))
    for name in [*made.call("git", "ls-files").split(), "reports/report.html"]:
        assert not re.search(
            "|".join([*DOCTORS, r"1\.2345\b", r"98\.765"]), (made / name).read_text()
        )


def test_the_first_screen_says_that_being_missing_predicts(made, browser):
    page = opened(browser, made)
    assert "In scan, being missing predicts the label" in page.inner_text("#summary")
    assert "No patient id was given or found" in page.inner_text("#s-performance")
    assert "both sides" not in page.inner_text("main")


def test_an_edited_table_is_recorded_and_only_our_files_are_deleted(made, tmp_path):
    project = made.copy(tmp_path / "s")
    (old,) = (project / "results/s").iterdir()
    mine = [project / "reports/plots/roc/mine.csv", old / "notes.txt"]
    mine += [next(old.glob("clean/*")) / "notes.txt", project / "results/mine" / ("a" * 16) / "x"]
    for path in mine:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    table(extremes=(7, 7000)).write_csv(project / "data/raw/cases.csv")
    edited = (project / "data/raw/cases.csv").read_bytes()
    assert "Recorded data/raw/cases.csv" in project.run()
    assert all(path.exists() for path in mine)
    assert {path.name for path in old.rglob("*") if path.is_file()} == {"notes.txt"}
    assert rules(project) == rules(made)  # So they cannot give the extremes back.

    project.commit()
    (project / "data/raw/cases.csv").unlink()
    project.call("dvc", "checkout")
    assert (project / "data/raw/cases.csv").read_bytes() == edited
    project.call("git", "checkout", "HEAD~1", "--", "data/raw/cases.csv.dvc")
    assert "dvc add" in project.call("roughdx", "verify", fails=True)


def test_a_table_that_cannot_be_recorded_stops_the_run_with_the_reason(made, tmp_path):
    project = made.copy(tmp_path / "s")
    table().write_csv(tmp_path / "elsewhere.csv")
    project.edit("params.yaml", "path: data/raw/cases.csv", "path: ../elsewhere.csv")
    said = project.run(fails=True)
    assert "elsewhere.csv is not recorded" in said and "outside of DVC project" in said
    assert project.reports() == made.reports()


def test_inspect_shows_the_table_and_exits_with_one_while_a_question_is_open(tmp_path):
    table().with_columns(chemo=pl.col("dx") == "ill").write_csv(tmp_path / "t.csv")
    command = ("roughdx", "inspect", "t.csv", "--label", "dx")
    said = Project(tmp_path).call(*command, fails=True)
    assert "1.2345 to 98.7654" in said and "'chemo' alone gives the label away" in said
    Project(tmp_path).call(*command, "--ignore", "chemo", "--no-id")
