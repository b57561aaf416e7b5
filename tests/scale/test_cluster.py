"""Neither a cluster nor workers change a number."""

import pytest
from project import Project, small

from roughdx.provenance.records import read_json, reproducible

FIT = ("--until", "train_network")
SUBMIT = """#!/bin/sh
echo "$1 $2 $3" >> asked.txt
sh "$4" >> jobs.log 2>&1 &
echo $!
"""


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("local"), small("ga_bp"))
    project.run(*FIT, cores=1)
    return project


def fitted(project):
    """The hashes of the predictions and the notes."""
    (record,) = (project / "results").rglob("cv.ga_bp-*/record.json")
    return reproducible(read_json(record))


def test_a_cluster_gives_the_results_of_a_local_run(local, tmp_path):
    project = local.copy(tmp_path / "cluster", without=("split", "train_network"))
    (project / "submit").write_text(SUBMIT)
    project.run(
        *FIT,
        *("--executor", "cluster-generic", "--jobs", "2", "--seconds-between-status-checks", "1"),
        "--cluster-generic-submit-cmd",
        "sh submit {threads} {resources.mem_mb} {resources.runtime}",
    )
    assert fitted(project) == fitted(local)
    asked = [line.split() for line in (project / "asked.txt").read_text().splitlines()]
    assert len(asked) == 2
    assert all(int(amount) > 0 for line in asked for amount in line)


def test_timings_are_kept_among_the_logs(local):
    (timing,) = (local / "logs").rglob("cv.ga_bp-*.tsv")
    assert timing.read_text().startswith("s\t")
    assert not list((local / "results").rglob("*.tsv"))


def test_a_job_with_two_workers_gives_the_same_results(local, tmp_path):
    project = local.copy(tmp_path / "two", without=("train_network",))
    output = project.run(*FIT, "--printshellcmds", "--set-threads", "train_network=2")
    assert "threads: 2" in output
    assert "Warning" not in output
    assert fitted(project) == fitted(local)


def test_a_worker_that_fails_says_why(local, tmp_path):
    project = local.copy(tmp_path / "failing")
    project.edit("params.yaml", "hidden: 3", "hidden: 3, learning_rate: 100, weight_decay: 1e300")
    assert "Training diverged" in project.run(*FIT, "--set-threads", "train_network=2", fails=True)
