"""All that can change a result is in its key, and nothing else is."""

import ast
import difflib
import re
import sys
from importlib.metadata import packages_distributions

import pytest
from project import Project, small

from roughdx.provenance.keys import LIBRARIES, PACKAGE, REPORT_LIBRARIES, UNKEYED, code_files
from roughdx.provenance.reach import DISTRIBUTIONS, reach_of

# These list packages, lock or find a folder, fetch a file of known hash, or carry errors.
HARMLESS = {"packaging", "filelock", "pooch", "platformdirs", "pydantic_core"}
SCRIPTS = [name for name in code_files() if name.startswith("workflow/scripts/")]
DISPLAY = {"collect_facts", "render_report", "write_documents"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import, which keys do not follow"
            yield node.module
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def spelt(names):
    return {name.lower().replace("_", "-").replace(".", "-") for name in names}


def test_every_library_that_keyed_code_imports_is_in_the_keys():
    keyed = [name for name in code_files() if name.endswith(".py") and not name.startswith(UNKEYED)]
    modules = {module.partition(".")[0] for name in keyed for module in imports(code_files()[name])}
    modules -= {*sys.stdlib_module_names, "roughdx", *HARMLESS}
    assert modules - DISTRIBUTIONS.keys() == set()
    owners = packages_distributions()
    assert [name for name in modules if not spelt(owners[name]) & spelt(DISTRIBUTIONS[name])] == []
    used = {library for libraries in DISTRIBUTIONS.values() for library in libraries}
    assert used <= {*LIBRARIES, *REPORT_LIBRARIES}


def test_the_reach_of_a_module_has_all_that_its_syntax_tree_imports():
    for name, path in code_files().items():
        if name.endswith(".py") and "/" in name:
            ours = (module for module in imports(path) if module.startswith("roughdx."))
            stems = {module.removeprefix("roughdx.").replace(".", "/") for module in ours}
            reached = {re.sub(r"(/__init__)?\.py", "", file) for file in reach_of(name).files}
            assert stems <= reached, name


def test_no_script_reaches_code_that_is_left_out_of_the_keys():
    assert [file for file in reach_of(*SCRIPTS).files if file.startswith(UNKEYED)] == []


def test_every_template_and_data_file_is_in_some_key():
    files = (path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*") if path.is_file())
    data = {name for name in files if not re.search(r"\.py$|__pycache__|py.typed", name)}
    assert data and {name for name in data if not name.startswith(UNKEYED)} <= set(
        reach_of(*SCRIPTS).files
    )


def test_training_reaches_no_analysis_and_no_other_kind():
    reached = reach_of(
        "workflow/scripts/train.py", "roughdx.jobs.runner", "roughdx.models.kinds.svm"
    )
    assert "methods/svm.py" in reached.files
    far = ("analyses/", "report/", "config/", "methods/networks/backprop", "models/kinds/bp")
    assert [file for file in reached.files if file.startswith(far)] == []


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    params = small("logistic", "naive_bayes", title="Before")
    params["models"]["logistic"]["c"] = 1
    project = Project.make(tmp_path_factory.mktemp("keys"), params, own_code=True)
    project.run()
    return project


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path / "study")


def rules(jobs):
    return {job.partition("/")[0] for job in jobs}


def changed_lines(before, project):
    after = (project / "reports/provenance.json").read_text()
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    return [line for line in lines if re.match(r"\+ ", line)]


def pictures(project):
    return set(project.folder.glob("results/*/*/pictures/*"))


def test_a_new_title_trains_scores_and_draws_nothing(project):
    before, drawn = (project / "reports/provenance.json").read_text(), pictures(project)
    project.edit("params.yaml", "Before", "After")
    assert rules(project.jobs()) == {"name_study", *DISPLAY}
    assert "After" in (project / "reports/report.html").read_text()
    assert len(changed_lines(before, project)) <= 6
    assert drawn and pictures(project) == drawn


def test_an_edit_to_an_analysis_trains_nothing(project):
    project.edit("src/roughdx/analyses/methods_text.py", "We used roughdx", "We ran roughdx")
    assert rules(project.jobs()) == {"write_methods", *DISPLAY}
    assert "We ran roughdx" in (project / "reports/wisconsin/methods.txt").read_text()


@pytest.mark.parametrize(
    "edit",
    [
        ("params.yaml", "c: 1", "c: 0.01"),
        ("src/roughdx/models/kinds/logistic.py", "settings.c, ", "settings.c / 100, "),
    ],
)
def test_an_edit_to_one_model_reruns_its_jobs_and_the_comparisons(project, edit):
    before, metrics = (project / "reports/provenance.json").read_text(), project.metrics()
    project.edit(*edit)
    jobs = project.jobs()
    assert [job for job in jobs if not job.endswith("/all")] == [
        "score_model/logistic",
        "train_baseline/cv.logistic",
    ]
    assert "score_cv" in rules(jobs) and not {
        "clean",
        "describe_cohort",
        "count_attributes",
    } & rules(jobs)
    assert project.metrics()["wisconsin"]["logistic"] != metrics["wisconsin"]["logistic"]
    others = re.compile(
        r'"id": "wisconsin.naive_bayes(\.(fold|block|roc|confusion|calibration)\b|")'
    )
    assert list(filter(others.search, changed_lines(before, project))) == []


def test_a_job_that_loads_a_module_outside_its_key_fails(project):
    hidden = '__import__("roughdx" + ".analyses.subgroups")\njob = current_job()'
    project.edit("workflow/scripts/name_study.py", "job = current_job()", hidden)
    output = project.run(fails=True, ROUGHDX_PROCESS_PER_JOB="1")
    assert re.search(r"loaded .*analyses/subgroups.py.*key does not cover", output)


def test_the_linter_finds_nothing(finished):
    assert "Lints for" not in finished.run("--lint")
