"""What a colleague can do in a clone without the data, and the workflow that `init` writes."""

import base64
import shutil
import subprocess

import pytest
from project import ENVIRONMENT, Project
from ruamel.yaml import YAML

from roughdx.cli.starter.folder import WORKFLOW
from roughdx.provenance.ledger import Ledger

WRITTEN = ".github/workflows/roughdx.yml"
JOBS = YAML(typ="safe").load(WORKFLOW)["jobs"]
STEPS = {step["name"]: step for job in JOBS.values() for step in job["steps"] if "run" in step}
# Stands in for gh and pip: it notes its arguments, and lists the earlier comments.
MOCK = """#!/bin/sh
echo "$(basename "$0") $*" | head -n 1 >> "$RUNNER_TEMP/calls"
case "$*" in *--paginate*) printf '%s' "$EARLIER" ;; esac
"""


@pytest.fixture(scope="module")
def changed(clinic, tmp_path_factory):
    """The clinic's study, with a commit that leaves it one other model and another threshold."""
    project = clinic.copy(tmp_path_factory.mktemp("changed") / "clinic")
    project.edit("params.yaml", "[logistic, points, naive_bayes]", "[binned_bayes]")
    project.edit("params.yaml", "0.9, models: [logistic]", "0.8, models: [binned_bayes]")
    project.run()
    project.commit()
    return project


@pytest.fixture
def clone(changed, tmp_path):
    Project(tmp_path).call("git", "clone", "--quiet", "--depth=2", changed.folder.as_uri(), "clone")
    (tmp_path / "bin").mkdir()
    for name in ("gh", "pip"):
        (tmp_path / "bin" / name).write_text(MOCK)
        (tmp_path / "bin" / name).chmod(0o755)
    variables = {
        "PATH": f"{tmp_path / 'bin'}:{ENVIRONMENT['PATH']}",
        "RUNNER_TEMP": str(tmp_path),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary"),
    }
    assert not (tmp_path / "clone/data/raw/cases.csv").exists()
    return Project(tmp_path / "clone", variables)


def run_step(clone, name, fails=False, **variables):
    assert STEPS[name].get("env", {}).keys() <= variables.keys()
    shell = ("bash", "--noprofile", "--norc", "-eo", "pipefail", "-c")
    return clone.call(*shell, STEPS[name]["run"], fails=fails, **variables)


def comment_after(clone, outcome):
    run_step(clone, "Compare", VERIFIED=outcome)
    return (clone / "../output").read_text().strip().removeprefix("comment=")


def test_the_workflow_passes_a_linter():
    if not shutil.which("actionlint"):
        pytest.skip("no actionlint on PATH")
    linted = subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True)
    assert linted.returncode == 0, linted.stdout


def test_no_expression_reaches_a_shell_and_the_job_that_may_write_runs_nothing_of_the_repository():
    assert not [name for name, step in STEPS.items() if "${{" in step["run"]]
    assert JOBS["check"]["permissions"] == {"contents": "read"}
    assert JOBS["comment"]["permissions"] == {"pull-requests": "write"}
    assert JOBS["comment"]["steps"] == [STEPS["Post"]]


def test_the_workflow_is_tracked_and_a_review_folds_the_ledger(clone):
    assert (clone / WRITTEN).read_bytes() == WORKFLOW.read_bytes()
    said = clone.call("git", "check-attr", "linguist-generated", "reports/provenance.json")
    assert said.strip().endswith(": set")


def test_the_workflow_verifies_and_posts_the_comparison(clinic, clone):
    old, new = (Ledger.load(study / "reports/provenance.json") for study in (clinic, clone))
    run_step(clone, "Find the Python of the run")
    assert (clone / ".python-version").read_text().strip() == new.libraries["python"]
    assert "cases.csv.dvc names the data" in run_step(clone, "Verify")
    posting = {"GH_TOKEN": "", "GH_REPO": "team/study", "NUMBER": "7"}
    posting["COMMENT"] = comment_after(clone, "success")
    run_step(clone, "Post", **posting)
    run_step(clone, "Post", **posting, EARLIER="41")
    calls = (clone / "../calls").read_text().splitlines()
    assert calls[1] == "gh pr comment 7 --body-file comment.md" and len(calls) == 4
    assert "PATCH repos/team/study/issues/comments/41 --field body=@comment.md" in calls[3]

    posted = (clone / "comment.md").read_text()
    assert posted == (clone / "../summary").read_text()
    before = old.fact("clinic.leader.recommended").value
    assert f"changed from `{before}` to `binned_bayes`" in posted
    lines = (line.split("|")[1:-1] for line in posted.splitlines() if line.startswith("|"))
    after = {cells[0].strip(): cells[-1].strip() for cells in lines}
    assert after["Tries"] == "4"
    for label, id in {
        "Corrected for picking it": "tries.corrected",
        "Tries scored on the external set": "tries.elsewhere.external",
        "Its threshold": "binned_bayes.calls.threshold",
        "Its sensitivity": "binned_bayes.threshold.sensitivity",
        "Its specificity": "binned_bayes.threshold.specificity",
        "Its external AUC": "binned_bayes.external.auc",
        "Its external sensitivity": "binned_bayes.external.threshold.sensitivity",
    }.items():
        assert after[label].partition(" (")[0] == new.fact(f"clinic.{id}").text


def test_reports_that_fail_the_check_get_a_comment_with_no_figures(clone):
    posted = base64.b64decode(comment_after(clone, "failure")).decode()
    assert "do not match" in posted and "|" not in posted


def test_the_workflow_installs_the_named_roughdx_or_says_what_to_set(clone):
    (clone / "requirements.txt").write_text("numpy==2\n")
    assert "Set the repository variable" in run_step(clone, "Install", True, ROUGHDX_SOURCE="")
    (clone / "requirements.txt").write_text("roughdx @ git+https://git.invalid/r@1\nnumpy==2\n")
    run_step(clone, "Install", ROUGHDX_SOURCE="")
    run_step(clone, "Install", ROUGHDX_SOURCE="our wheels/roughdx.whl")
    named, chosen = (clone / "../calls").read_text().splitlines()
    assert named == "pip install -r requirements.txt" and chosen.endswith("our wheels/roughdx.whl")
    assert (clone / "../requirements.txt").read_text() == "numpy==2\n"


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("params.yaml", "folds: 4", "folds: 5", "evaluation.folds is 5"),
        ("params.yaml", "models: [binned_bayes]\n", "models: [binned_bayes, svm]\n", "params.yaml"),
        ("data/raw/cases.csv.dvc", "md5: ", "md5: f", "names other data"),
        ("dictionary.csv", "smoker", "Smoker", "dictionary.csv is not the file"),
        ("reports/metrics.json", '"auc": 0.', '"auc": 0.9', "metrics.json has"),
        ("reports/provenance.json", '"auc": 0.', '"auc": 0.9', "was changed"),
    ],
)
def test_the_check_fails_after_an_edit_with_no_run(clone, file, old, new, said):
    clone.edit(file, old, new)
    assert said in run_step(clone, "Verify", fails=True)


def test_the_check_fails_without_the_pointer(clone):
    (clone / "data/raw/cases.csv.dvc").unlink()
    assert "Git has neither" in run_step(clone, "Verify", fails=True)


def test_a_clone_draws_the_authors_report_and_says_when_it_is_stale(changed, clone):
    assert "OUT OF DATE" not in clone.call("roughdx", "report")
    page = "reports/report.html"
    assert (clone / page).read_bytes() == (changed / page).read_bytes()
    assert not clone.call("git", "status", "--short")
    clone.edit("params.yaml", "folds: 4", "folds: 5")
    assert "OUT OF DATE" in clone.call("roughdx", "report")
