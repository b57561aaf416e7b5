"""Ways in which a conventional Snakefile publishes old numbers without a word."""

import os
import shutil
import signal
import subprocess

import pytest
from project import ENVIRONMENT, SAMPLE, Project, small
from studies import build_model, predict_splits, settings_of

from roughdx.config.params import load_params
from roughdx.data.tables.clean import clean
from roughdx.evaluation.estimates import estimates
from roughdx.evaluation.fitting import fit_split
from roughdx.evaluation.splits import cross_validation, each_split
from roughdx.provenance.summaries import HEADLINES

TABLE = "data/raw/cases.csv"
OTHER_DATA = "".join(SAMPLE.read_text().splitlines(keepends=True)[:400])


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    project = Project.make(tmp_path_factory.mktemp("base"), small("logistic"), own_code=True)
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "a study's folder")


def edit_an_imported_module(project):
    project.edit("src/roughdx/models/kinds/logistic.py", "settings.c, ", "settings.c / 1000, ")


def edit_params_without_snakemake_state(project):
    shutil.rmtree(project / ".snakemake")
    project.edit("params.yaml", "seed: 1", "seed: 2")


def copy_other_data_with_an_old_date(project):
    (project / TABLE).write_text(OTHER_DATA)
    os.utime(project / TABLE, (0, 0))


def check_out_other_data(project):
    project.call("git", "init", "--quiet")
    (project / TABLE).write_text(OTHER_DATA)
    project.call("dvc", "add", TABLE)
    shutil.copy(SAMPLE, project / TABLE)
    project.call("dvc", "checkout", "--force")


def upgrade_a_library(project):
    """The project's src/ is first on the path, so it can pose as a newer scikit-learn."""
    (project / "src/scikit_learn-99.dist-info").mkdir()
    (project / "src/scikit_learn-99.dist-info/METADATA").write_text(
        "Name: scikit-learn\nVersion: 99"
    )
    (project / "src/sitecustomize.py").write_text(
        "import sys\n"
        "if 'forkserver' in sys.orig_argv[-1]:\n"
        "    from roughdx.methods.logistic import NarrowLogistic as L\n"
        "    old = L.predict_proba\n"
        "    L.predict_proba = lambda self, X: old(self, X + 1)\n"
    )


def afresh(project, c=1.0, shift=0):
    """The metrics of the folder's table and seed, with no workflow and so nothing to be stale."""
    params = load_params(project / "params.yaml")
    spec = params.studies["wisconsin"].data
    cases = clean(spec.model_copy(update={"path": str(project / TABLE)}))[0]
    splits = list(each_split(cross_validation(cases, 3, 2, params.seed), cases))
    settings = settings_of("logistic", c=c)
    fitted = [fit_split(build_model("", settings, cases, ""), cases, split) for split in splits]
    for model in fitted:
        model.classifier_.intercept_ += shift * model.classifier_.coef_.sum()
    found = estimates(predict_splits(fitted, cases, splits)[0])
    return {name: found[name].value for name in HEADLINES}


@pytest.mark.parametrize(
    ("change", "effect"),
    [
        (edit_an_imported_module, {"c": 0.001}),
        (edit_params_without_snakemake_state, {}),
        (copy_other_data_with_an_old_date, {}),
        (check_out_other_data, {}),
        (upgrade_a_library, {"shift": 1}),
    ],
)
def test_published_numbers_equal_a_clean_rebuild(project, change, effect):
    before = project.metrics()
    change(project)
    project.run()
    assert project.metrics()["wisconsin"]["logistic"] == pytest.approx(afresh(project, **effect))
    assert project.metrics() != before
    assert len(list((project / "results/wisconsin").iterdir())) == 1, "old patient rows linger"


def start(project, until):
    """Start a run, and return once a line of its output holds `until`."""
    run = subprocess.Popen(
        [*project.snakemake(), "--printshellcmds"],  # So that it lists each job.
        cwd=project.folder,
        env=ENVIRONMENT,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    assert any(until in line for line in run.stderr)
    return run


def test_a_killed_run_leaves_whole_reports_and_the_next_completes(project):
    before = project.reports()
    project.edit("params.yaml", "seed: 1", "seed: 2")
    run = start(project, until="rule train_baseline")
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate()
    assert project.reports() == before
    assert "train_baseline/cv.logistic" in project.jobs()
    assert project.reports().keys() == before.keys()
    assert project.reports() != before


def test_an_edit_during_a_run_publishes_nothing(project):
    before = project.reports()
    project.edit("params.yaml", "seed: 1", "seed: 2")
    run = start(project, until="rule train_baseline")
    project.edit("params.yaml", "seed: 2", "seed: 3")
    assert "changed during the run" in run.communicate()[1]
    assert run.returncode != 0
    assert project.reports() == before


def test_a_damaged_result_is_named_and_then_rebuilt(project):
    before = project.reports()
    damaged = next((project / "results").rglob("cv.logistic-*/predictions.csv"))
    damaged.write_text(damaged.read_text()[:-500])
    assert "predictions.csv was changed after it was written" in project.run(fails=True)
    project.run()
    assert project.reports() == before


def test_a_deleted_result_is_rebuilt(project):
    before = project.reports()
    shutil.rmtree(next((project / "results").rglob("cv.logistic-*")))
    assert "train_baseline/cv.logistic" in project.jobs()
    assert project.reports() == before


def test_code_that_changes_no_result_reruns_nothing(project):
    for module in ("cli/inspect.py", "audit/verify.py"):
        project.edit(f"src/roughdx/{module}", '"""', '"""Edited. ')
    assert project.jobs() == []


@pytest.mark.parametrize("option", [("--config", "seed=2"), ("--configfile", "params.yaml")])
def test_settings_that_dvc_cannot_see_are_refused(project, option):
    assert "dvc exp run -S" in project.run(*option, fails=True)


def test_a_bad_setting_stops_before_any_job(project):
    project.edit("params.yaml", "population:", "popultion:")
    output = project.run(fails=True)
    assert "ga.popultion" in output
    assert project.last_jobs() == []


def test_a_table_copied_over_a_sample_is_refused(project):
    shutil.copytree(SAMPLE.parent, project / "data/samples")
    (project / "data/samples" / SAMPLE.name).write_text(OTHER_DATA)
    assert "data/raw/" in project.run(fails=True)


def test_a_job_that_fails_says_why_and_publishes_nothing(project):
    before = project.reports()
    project.edit(
        "params.yaml",
        "  wisconsin:\n",
        "  wisconsin:\n    learning_curve: {models: [logistic], pool: 690}\n",
    )
    assert "Lower learning_curve.pool" in project.run(fails=True)
    assert project.reports() == before
