import os
import shutil
from pathlib import Path

import clinic_table
import follow_up_table
import numpy as np
import pytest
from filelock import FileLock
from firefox import launched
from hypothesis import settings
from pages import QUIET
from project import Project, whole_study

# Workers share the cores, and OpenMP spins for ever when its threads must wait for one.
os.environ["OMP_NUM_THREADS"] = "1"
ROOT = Path(__file__).parents[1]

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

SLOW_FIXTURES = {"study", "clinic", "follow_up_study", "browser", "firefox", "outside_data"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever runs the workflow, opens a browser or reads real tables is marked `slow`."""
    for item in items:
        runs_workflow = hasattr(getattr(item, "module", None), "Project")
        if runs_workflow or SLOW_FIXTURES.intersection(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def wisconsin():
    """The 699 records, read without the product: X with NaN for missing, and 1 for malignant."""
    table = np.genfromtxt(ROOT / "data/samples/breast-cancer-wisconsin.data", delimiter=",")
    return table[:, 1:10], (table[:, 10] == 4).astype(int)


@pytest.fixture(scope="session")
def outside_data():
    """The folder of real data that may not be committed."""
    if "ROUGHDX_TEST_DATA" not in os.environ:
        pytest.skip("ROUGHDX_TEST_DATA does not name the folder of real test data")
    return Path(os.environ["ROUGHDX_TEST_DATA"])


def made_once(name, make, tmp_path_factory, worker_id):
    home = tmp_path_factory.getbasetemp()
    folder = (home if worker_id == "master" else home.parent) / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            make(folder)
    return folder


@pytest.fixture(scope="session")
def study(tmp_path_factory, worker_id):
    """One small but complete run, shared by all workers. Copy it before you change it."""

    def make(folder):
        # With a process for each job, every module that a job loads is checked against its key.
        Project.make(folder, whole_study()).run(ROUGHDX_PROCESS_PER_JOB="1")

    return Project(made_once("whole-study", make, tmp_path_factory, worker_id))


@pytest.fixture(scope="session")
def clinic(tmp_path_factory, worker_id):
    """Likewise, a study that `init` made of `clinic_table`."""
    return Project(made_once("clinic", clinic_table.make, tmp_path_factory, worker_id) / "clinic")


@pytest.fixture(scope="session")
def follow_up_study(tmp_path_factory, worker_id):
    """Likewise, a study named `cohort` of `follow_up_table`."""
    folder = made_once("follow-up", follow_up_table.make, tmp_path_factory, worker_id)
    return Project(folder / "cohort")


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (path := shutil.which("firefox-esr")):
        pytest.skip("no firefox-esr on PATH")
    with launched(path, tmp_path_factory.mktemp("profile")) as started:
        yield started
