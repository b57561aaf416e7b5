"""One team's day: run, commit, change a setting, compare, and go back."""

import json

import pytest
from project import SAMPLE, Project, small


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    params = small("ga_bp", "logistic")
    params["studies"]["wisconsin"]["data"]["path"] = f"data/samples/{SAMPLE.name}"
    project = Project.make(tmp_path_factory.mktemp("team"), params, own_code=True)
    (project / "data/raw").rename(project / "data/samples")
    (project / "data/samples/cases.csv").rename(project / "data/samples" / SAMPLE.name)
    project.run()
    project.commit()
    return project


def test_a_changed_setting_reruns_only_its_jobs_and_shows_in_the_diffs(project):
    before = project.reports()
    project.edit("params.yaml", "population: 8", "population: 12")
    assert project.jobs() == [
        "collect_facts/all",
        "count_tries/all",
        "decide/all",
        "explain_models/all",
        "render_report/all",
        "score_clinical_use/all",
        "score_cv/all",
        "score_model/ga_bp",
        "train_network/cv.ga_bp",
        "write_documents/all",
        "write_methods/all",
    ]
    moved = json.loads(project.call("dvc", "metrics", "diff", "--json"))["reports/metrics.json"]
    assert {key.rpartition(".")[0] for key in moved} == {"wisconsin.ga_bp"}
    params = json.loads(project.call("dvc", "params", "diff", "--json"))
    assert params == {"params.yaml": {"ga.population": {"old": 8, "new": 12, "diff": 4}}}
    project.call("dvc", "plots", "diff")
    assert "wisconsin.ga_bp" in (project / "dvc_plots/index.html").read_text()

    project.edit("params.yaml", "population: 12", "population: 8")
    project.call("dvc", "repro")
    # The setting that was given up is still counted, and no score depends on that.
    after = project.reports()
    assert len(after["reports/tries.jsonl"].splitlines()) == 3
    assert not any(job.startswith(("train", "score")) for job in project.last_jobs())
    scores = [name for name in before if name.endswith(("metrics.json", ".csv"))]
    assert [name for name in scores if after[name] != before[name]] == []
    project.commit()
    project.call("dvc", "repro")
    assert project.reports() == after
    assert project.call("git", "status", "--porcelain") == ""


def test_an_experiment_records_the_metrics_of_its_own_params(project):
    before = project.metrics()
    project.call("dvc", "exp", "run", "-S", "ga.population=12", "--name", "larger")
    shown = json.loads(project.call("dvc", "exp", "show", "--json"))
    recorded = shown[1]["experiments"][0]["revs"][0]["data"]
    assert recorded["params"]["params.yaml"]["data"]["ga"]["population"] == 12
    assert recorded["metrics"]["reports/metrics.json"]["data"] == project.metrics() != before
    found = json.loads(project.call("roughdx", "compare", "HEAD", "larger", "--json"))["wisconsin"]
    assert found["logistic"]["verdict"] == "identical"
    assert found["ga_bp"]["new"] == project.metrics()["wisconsin"]["ga_bp"]["brier"]


def test_git_holds_only_aggregates(project):
    tracked = project.call("git", "ls-files", "reports", "results", "logs").split()
    aggregates = {"metrics.json", "provenance.json", "tries.jsonl", "plots"}
    assert {name.split("/")[1] for name in tracked} == aggregates
