import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from hypothesis import settings
from pages import QUIET
from project import Project, whole_study

# Workers share the cores, and OpenMP spins for ever when its threads must wait for one.
os.environ["OMP_NUM_THREADS"] = "1"
ROOT = Path(__file__).parents[1]

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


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


@pytest.fixture(scope="session")
def study(tmp_path_factory, worker_id):
    """One small but complete run, shared by all workers. Copy it before you change it."""
    home = tmp_path_factory.getbasetemp()
    folder = (home if worker_id == "master" else home.parent) / "whole-study"
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            Project.make(folder, whole_study()).run()
    return Project(folder)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)
