"""Studies of images, and one study run alone."""

import json
import re

import numpy as np
import polars as pl
from PIL import Image
from project import ROOT, Project, small
from ruamel.yaml import YAML


def test_one_study_alone_leaves_the_published_reports_as_they_were(study, tmp_path):
    project = study.copy(tmp_path / "study")
    before = project.reports()
    project.edit("params.yaml", "{kind: naive_bayes}", "{kind: naive_bayes, smoothing: 0.5}")
    assert [job for job in project.jobs("study_thyroid") if "train" in job] == [
        "train_baseline/cv.naive_bayes"
    ]
    assert before.items() <= project.reports().items()
    alone = json.loads((project / "reports/preview/thyroid/metrics.json").read_text())
    assert list(alone) == ["thyroid"]
    assert alone["thyroid"] != project.metrics()["thyroid"]


def draw_cell(path, radius, rng):
    distance = np.hypot(*np.mgrid[-32:32, -32:32])
    grey = np.select([distance < radius, distance < 25], [60, 160], 235)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray((grey + rng.normal(0, 3, grey.shape)).astype(np.uint8)).save(path)


def test_a_folder_of_images_runs_and_each_row_traces_to_its_image(tmp_path):
    params = small("logistic")
    params["studies"] = {"cells": {"data": {"path": "data/raw/cells", "positive": "ill"}}}
    project, rng = Project.make(tmp_path, params), np.random.default_rng(0)
    for number in range(6):
        draw_cell(project / f"data/raw/cells/ill/patient{number}.png", 12 + number / 3, rng)
        draw_cell(project / f"data/raw/cells/well/=patient{number}.png", 6 + number / 3, rng)
    (project / "data/raw/cells/ill/broken.png").write_text("not an image")
    assert "Not measured: ill/broken.png" in project.run()
    assert project.metrics()["cells"]["logistic"]["accuracy"] == 1
    listed = pl.read_csv(project / "reports/cells/images.csv")
    assert listed.drop_nulls("fault")["row", "image"].rows() == [(1, "ill/broken.png")]
    assert (project / "reports/cells/contact_sheet_1.png").exists()
    for name in ("report.html", "provenance.json"):
        assert "patient0" not in (project / "reports" / name).read_text()
    found = project.call("roughdx", "trace", "cells.logistic.found", "--rows")
    assert "2 ill/patient0.png" in found
    project.call("roughdx", "verify")

    project.call("git", "init", "--quiet")
    project.call("dvc", "init", "--quiet")
    project.call("dvc", "add", "data/raw/cells")
    pointer = YAML(typ="safe").load(project / "data/raw/cells.dvc")
    assert pointer["outs"][0]["md5"] in project.call("roughdx", "trace", "cells.logistic.auc")


def test_the_analysis_in_the_developers_guide_needs_only_its_five_files(tmp_path):
    project = Project.make(tmp_path, small("logistic"), own_code=True)
    guide = (ROOT / "docs/development.md").read_text()
    files = re.findall(r"(?s),\*\* `(.+?)`.*?```(?:python|html)\n(.*?)```", guide)
    assert len(files) == 5
    for name, text in files:
        (project / name).write_text(text)
    project.run()
    assert 'data-fact="wisconsin.data.hard.count"' in (project / "reports/report.html").read_text()
