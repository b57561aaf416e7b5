"""Results pass between a study and its temporary experiments whole, or not at all."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from project import Project, small

from roughdx.errors import RoughdxError
from roughdx.jobs.cores import most_cores
from roughdx.jobs.experiment import Experiment
from roughdx.provenance.keys import HOME, file_hash
from roughdx.provenance.records import RECORD, intact_record, output_hash, write_json
from roughdx.provenance.sharing import INCOMING, copy_result
from roughdx.provenance.workspace import study_home

CASES, MODEL = (Path("results/study/data", rule, "all-key") for rule in ("clean", "train"))


def make_result(study, folder, content, **inputs):
    (study / folder).mkdir(parents=True)
    names = [f"part{number}" for number in range(20)]
    for name in names:
        (study / folder / name).write_text(content * 10_000)
    record = {
        "folder": folder.as_posix(),
        "inputs": {role: upstream.as_posix() for role, upstream in inputs.items()},
        "input_hashes": {
            role: output_hash(intact_record(study / upstream)) for role, upstream in inputs.items()
        },
        "outputs": {name: file_hash(study / folder / name) for name in names},
    }
    write_json(study / folder / RECORD, record)


def test_experiments_that_hand_back_at_once_leave_one_whole_and_consistent_lineage(tmp_path):
    home, experiments = tmp_path / "home", [tmp_path / name for name in "abcdef"]
    for experiment in experiments:  # Their bytes differ, so any mixture would show.
        make_result(experiment, CASES, experiment.name)
        make_result(experiment, MODEL, experiment.name, cases=CASES)

    def hand_back(experiment):
        for folder in (CASES, MODEL):
            copy_result(folder, experiment, home)

    with ThreadPoolExecutor(len(experiments)) as pool:
        copies = [pool.submit(hand_back, experiment) for experiment in experiments]
        while not all(copy.done() for copy in copies):
            for folder in (CASES, MODEL):
                if (home / folder).exists():
                    intact_record(home / folder)
    assert [copy.exception() for copy in copies] == [None] * len(experiments)
    made_from = intact_record(home / MODEL)["input_hashes"]["cases"]
    assert made_from == output_hash(intact_record(home / CASES))
    assert not (home / INCOMING).exists()


def test_a_damaged_result_and_those_made_from_it_are_not_borrowed(tmp_path):
    home, experiment = tmp_path / "home", tmp_path / "experiment"
    make_result(home, CASES, "a")
    make_result(home, MODEL, "a", cases=CASES)
    (home / CASES / "part3").write_text("edited")
    for folder in (CASES, MODEL):
        copy_result(folder, home, experiment)
    assert not list(experiment.rglob("part*"))
    assert (home / CASES / "part3").read_text() == "edited"


def test_a_result_that_a_plain_run_is_making_is_left_to_it(tmp_path):
    home, experiment = tmp_path / "home", tmp_path / "experiment"
    make_result(experiment, CASES, "a")
    (home / CASES / ".draft").mkdir(parents=True)
    copy_result(CASES, experiment, home)
    assert [path.name for path in (home / CASES).iterdir()] == [".draft"]
    assert not list(home.rglob("part*"))


@pytest.mark.parametrize("inside", ["", "studies/heart"])
@pytest.mark.parametrize("copy", ["tmp1", "standalone/tmp1"])
def test_an_experiment_finds_its_study(tmp_path, monkeypatch, inside, copy):
    home = tmp_path / inside
    root = home / ".dvc/tmp/exps" / copy
    for folder in (tmp_path / ".git", root / ".git", root / inside):
        folder.mkdir(parents=True, exist_ok=True)
    for folder in (home, root / inside):
        monkeypatch.chdir(folder)
        assert study_home() == home


def test_documents_are_skipped_only_if_nothing_keeps_them(tmp_path, monkeypatch):
    def keeps_documents():
        return Experiment(tmp_path, SimpleNamespace(studies=["heart"])).keeps_documents

    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    pipeline = (HOME / "dvc.yaml").read_text()
    for text, expected in (
        (pipeline.replace("stages:", "stages:\n  mail: {cmd: ./mail}"), True),
        (pipeline + "  - reports/heart/charts\n", True),
        (pipeline, False),
    ):
        Path("dvc.yaml").write_text(text)
        assert keeps_documents() == expected
    Path("reports").mkdir()
    Path("reports/report.html").touch()
    subprocess.run(["git", "add", "reports"], check=True)
    assert keeps_documents()


@pytest.mark.parametrize("text", ["0", "-1", "two", "1.5"])
def test_a_limit_that_is_no_number_of_cores_is_refused(tmp_path, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    subprocess.run(["git", "config", "roughdx.cores", text], check=True)
    with pytest.raises(RoughdxError, match="must be a whole number"):
        most_cores()


def test_a_run_keeps_to_the_limit_on_cores(tmp_path):
    project = Project.make(tmp_path, small("logistic"))
    project.commit()
    project.call("git", "config", "roughdx.cores", "1")
    project.run("--until", "clean", cores=4)
    assert "Provided cores: 1 " in max((project / ".snakemake/log").iterdir()).read_text()
