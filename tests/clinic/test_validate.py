"""`roughdx validate`, on studies that were run and on models' files alone."""

import json
import subprocess
from datetime import date, timedelta

import clinic_table
import follow_up_table
import numpy as np
import polars as pl
import pytest
from project import ENVIRONMENT, ROOT
from sklearn.metrics import roc_auc_score

from benchmarks.drift import verdicts
from roughdx.data.tables.cases import Cases
from roughdx.evaluation.drift import DRIFTED, HOLDS, TOO_FEW
from roughdx.models.distributions import Shift, distributions, shifts
from roughdx.provenance.ledger import Ledger


def roughdx(folder, *arguments):
    command = ["roughdx", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)


def validated(folder, *arguments):
    done = roughdx(folder, "validate", *arguments, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_correct_model_is_seldom_called_drifted():
    shares = verdicts(100, 300, odds=1, developed=False)
    assert shares[DRIFTED] <= 0.06
    assert shares[HOLDS] >= 0.9


def test_tripled_odds_are_found_in_300_patients():
    assert verdicts(40, 300, odds=3)[DRIFTED] >= 0.9


def test_a_small_sample_cannot_show_that_a_model_holds():
    shares = verdicts(20, 80, odds=1, developed=False)
    assert shares[HOLDS] == 0
    assert shares[TOO_FEW] >= 0.8


def test_shifts_are_named_and_a_few_patients_leave_no_trace():
    rng, rows = np.random.default_rng(0), np.arange(400)

    def cases(X):
        return Cases(X, rows % 2, rows, rows, list("abcd"), [None] * 3 + [list("xyz")], ["n", "y"])

    old, new = (np.c_[rng.normal(size=(400, 3)), rows % 2] for _ in range(2))
    old[:3, 3], old[:4, 2] = 2, np.nan
    recorded = distributions(cases(old), np.ones(4))
    assert recorded["d"]["counts"][2] == recorded["c"]["missing"] == 0
    new[:, 0] += 1
    new[:100, 1] = np.nan
    found = shifts(recorded, cases(new), np.zeros(new.shape, bool))
    assert found == [Shift("a", "higher values"), Shift("b", "missing more often")]


@pytest.mark.parametrize("name", ["clinic", "cohort"])
def test_the_figures_are_those_of_the_report(name, clinic, follow_up_study, tmp_path):
    project, model, held_out = {
        "clinic": (clinic, "logistic", clinic_table.table().filter(hospital="b")),
        "cohort": (follow_up_study, "cox", follow_up_table.table().filter(region="b")),
    }[name]
    held_out.write_csv(path := tmp_path / "new.csv")
    result = validated(project / ".", path, "--model", model)
    ledger = Ledger.load(project / "reports/provenance.json")
    for figures, stem in ((result, ".external"), (result["development"], "")):
        for key in ("auc", "auc_low", "brier", "calibration.2.slope", "calibration.2.intercept"):
            reported = ledger.fact(f"{name}.{model}{stem}.{key}").value
            assert figures[key.rpartition(".")[2]] == pytest.approx(reported, abs=1e-4)
    alone = validated(tmp_path, path, "--model", project / f"models/{name}/{model}.onnx")
    assert alone == result | {"overlap": None}


def test_training_patients_are_refused(clinic):
    done = roughdx(clinic / ".", "validate", "../cases.csv")
    assert done.returncode == 1
    assert "share an id" in done.stderr
    assert "--no-id" in done.stderr


def test_drift_is_placed_in_its_period_and_small_groups_are_not_named(clinic, tmp_path):
    new = clinic_table.table(730, seed=5).with_columns(patient=pl.int_range(730) + 10**6)
    days = [date(2024, 1, 1) + timedelta(day) for day in range(730)]
    is_worse = (np.arange(730) > 365) & (np.arange(730) % 2 == 0)
    new = new.with_columns(
        seen=pl.Series(days).dt.strftime("%d.%m.%Y"), dx=new["dx"].set(pl.Series(is_worse), "ill")
    )
    new.write_csv(path := tmp_path / "new.csv")
    groups = validated(clinic / ".", path, "--by", "seen")["groups"]
    assert [(group["group"], group["verdict"]) for group in groups] == [
        ("2024", HOLDS),
        ("2025", DRIFTED),
    ]
    printed = roughdx(clinic / ".", "validate", path, "--by", clinic_table.WARD).stdout
    assert "has drifted: the risks of “ill” are too low" in printed
    assert "(small groups)\nCases: <5." in printed
    assert clinic_table.RARE_LEVEL not in printed


def test_groups_of_a_predictor_have_not_drifted_for_being_alike(clinic, tmp_path):
    new = clinic_table.table(3000, seed=5).with_columns(patient=pl.int_range(3000) + 10**6)
    new.write_csv(path := tmp_path / "new.csv")
    options = ("--by", clinic_table.MARKER, "--model", "logistic")
    groups = validated(clinic / ".", path, *options)["groups"]
    judged = [group for group in groups if "reasons" in group]
    assert len(judged) > 1
    assert not any(group["shifted"] or "apart" in str(group["reasons"]) for group in judged)


@pytest.mark.parametrize("file", ["1/logistic.skops", "2/auto.onnx"])
def test_an_older_file_has_no_development_figures(file, tmp_path):
    model, cases = ROOT / "tests/formats" / file, ROOT / "data/samples/breast-cancer-wisconsin.data"
    result = validated(tmp_path, cases, "--model", model)
    predicted = pl.read_csv(roughdx(tmp_path, "predict", cases, "--model", model).stdout.encode())
    truth = pl.read_csv(cases, has_header=False, infer_schema=False)[:, -1] == "4"
    assert (result["cases"], result["development"]) == (699, None)
    assert result["auc"] == pytest.approx(roc_auc_score(truth, predicted["probability_malignant"]))
    assert not list(tmp_path.iterdir())
