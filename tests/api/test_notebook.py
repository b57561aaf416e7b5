"""The example notebook in a real kernel, and more calls on the study that it makes."""

import nbformat
import pytest
from nbclient import NotebookClient
from project import ROOT, Project

EXAMPLE = ROOT / "examples/study.ipynb"
REFUSED = """
from pathlib import Path

def trained():
    return {path: path.stat().st_mtime_ns for path in Path().glob("*/results/*/*/train_*/*/*.json")}

before = trained()
call = dict(label="diagnosis", positive="malignant", models=["logistic", "naive_bayes"])
call |= dict(evaluation={"folds": 5, "repeats": 1}, title="<img src=x> costs $5")
try:
    roughdx.run_study(study_cases, "breast_cancer", **call, subgroups=["sex"])
except roughdx.RoughdxError as error:
    print(error)
"""
AGAIN = """
again = roughdx.run_study(study_cases, "breast_cancer", **call)
assert before and trained() == before
assert again.comparison.equals(results.comparison)
again
"""


@pytest.mark.slow
def test_the_example_has_no_outputs():
    assert not any(cell.get("outputs") for cell in nbformat.read(EXAMPLE, 4).cells)


@pytest.mark.slow
def test_the_example_runs_and_can_be_run_again(tmp_path):
    notebook = nbformat.read(EXAMPLE, 4)
    notebook.cells += map(nbformat.v4.new_code_cell, (REFUSED, AGAIN))
    client = NotebookClient(notebook, resources={"metadata": {"path": tmp_path}})
    client.execute()
    *_, run, _, _, chart, predicted, refused, again = (
        cell.outputs for cell in notebook.cells if cell.cell_type == "code"
    )
    assert "Published reports/report.html" in "".join(part.get("text", "") for part in run)
    assert "breast_cancer: use " in run[-1].data["text/html"]
    assert "vega" in chart[-1].data["text/html"]
    assert "probability_malignant" in predicted[-1].data["text/html"]
    assert "<h3>&lt;img src=x&gt; costs $5</h3>" in again[-1].data["text/html"]
    assert "'sex'" in "".join(part.text for part in refused if part.name == "stdout")
    Project(tmp_path / "breast_cancer").call("roughdx", "verify")
