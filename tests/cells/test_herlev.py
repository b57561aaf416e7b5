"""The reference values on real cells. The benchmark gives them at full length."""

import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from roughdx.data.cells.folder import list_images
from roughdx.data.cells.survey import survey

SCRIPT = Path(__file__).parents[2] / "benchmarks/herlev.py"


@pytest.fixture(scope="module")
def herlev():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


@pytest.fixture(scope="module")
def folder(herlev, outside_data, tmp_path_factory):
    return herlev.unpack(outside_data / "herlev", tmp_path_factory.mktemp("herlev"))


@pytest.fixture(scope="module")
def table(folder, tmp_path_factory):
    return survey(folder, tmp_path_factory.mktemp("sheets"))


def test_measures_from_masks_match_the_published_sheet(herlev, outside_data, table):
    assert table["outline"].to_list() == ["mask"] * 917
    errors = herlev.median_errors(outside_data / "herlev", table)
    assert max(errors["nucleus_area"], errors["nucleus_grey"], errors["cell_area"]) < 0.01
    assert errors["nucleus_perimeter"] < 0.05


def test_ga_bp_tells_the_three_classes_apart(herlev, table):
    assert np.bincount(herlev.classes(table)).tolist() == [242, 525, 150]
    assert herlev.cross_validated(table, table["row"].to_numpy(), seed=0) >= 0.78


def test_outlines_match_the_masks_on_cells_not_used_for_tuning(herlev, folder):
    scores = [herlev.dice(folder, image) for image in list_images(folder)[1::9]]
    nucleus, cell = np.mean(scores, axis=0)
    assert nucleus >= 0.85
    assert cell >= 0.85


def test_the_benchmark_starts_as_a_script():
    """Its neighbours are then importable, and must not hide a module that a library needs."""
    assert "Herlev" in subprocess.check_output([sys.executable, SCRIPT, "--help"], text=True)
