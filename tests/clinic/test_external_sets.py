"""Several external sets stand side by side, and `from` splits a table by date."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from project import Project, small

from roughdx.config.params import check_params
from roughdx.data.tables.clean import clean
from roughdx.data.tables.external import read_external
from roughdx.data.tables.spec import Data, External
from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import Ledger

LATER = {"column": "seen", "from": date(2020, 1, 1) + timedelta(160)}


def cohort(rows=240, seed=0, effect=2):
    rng, ill = np.random.default_rng(seed), np.arange(rows) % 2
    return pl.DataFrame(
        {
            "patient": [f"P{seed}-{number:03}" for number in range(rows)],
            "seen": [date(2020, 1, 1) + timedelta(day) for day in range(rows)],
            "size": (rng.normal(size=rows) + effect * ill).round(4),
            "mass": rng.normal(size=rows).round(4),
            "class": np.array(["well", "ill"])[ill],
        }
    )


def saved(frame, folder):
    frame.write_csv(folder / "all.csv")
    return Data(path=str(folder / "all.csv"), label="class", positive="ill", id="patient")


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d %b %Y", "%j"])
def test_from_holds_out_the_rows_from_then_on(tmp_path, form):
    data = saved(cohort().with_columns(pl.col("seen").dt.strftime(form)), tmp_path)
    external = External.model_validate(LATER | ({"from": 161} if form == "%j" else {}))
    cases = clean(data, external)[0]
    assert (list(cases.features), cases.rows.tolist()) == (["size", "mass"], list(range(1, 161)))
    assert read_external(data, external).cases.rows.tolist() == list(range(161, 241))


@pytest.mark.parametrize(
    ("column", "cells", "message"),
    [
        ("seen", ["01/07/2020", "07/01/2020", "02/02/2020"] * 80, "day or the month"),
        ("seen", [None, *cohort()["seen"][1:]], "data row 1\\."),
        ("seen", [2019, 2020, 2021] * 80, "give a year"),
        ("seen", ["2019-01-01"] * 240, "no row from"),
        ("patient", [f"P{number % 239}" for number in range(240)], "both before 2020-06-09"),
    ],
)
def test_a_split_that_is_in_doubt_is_refused(tmp_path, column, cells, message):
    data = saved(cohort().with_columns(pl.Series(column, cells)), tmp_path)
    with pytest.raises(RoughdxError, match=message):
        read_external(data, External.model_validate(LATER))


@pytest.mark.parametrize(
    ("external", "message"),
    [
        ({"north": {"pth": "b.csv"}}, "external.north.pth: no such setting"),
        ({"north": {"path": "b.csv"}, "id": False}, "external.id: cannot name a set"),
        ({"North": {"path": "b.csv"}}, "external.North: a name is"),
        ({"column": "seen", "from": "1/2/2020"}, "external.from: should be a date"),
    ],
)
def test_a_wrong_setting_is_named(external, message):
    with pytest.raises(RoughdxError, match=message):
        check_params(small("logistic", external=external))


def test_a_second_set_retrains_nothing_and_has_results_of_its_own(tmp_path):
    data = {"path": "data/raw/all.csv", "label": "class", "positive": "ill", "id": "patient"}
    params = small("logistic", data=data, external={"later": LATER})
    project = Project.make(tmp_path / "study", params)
    saved(cohort(), project / "data/raw")
    project.run()
    before = Ledger.load(project / "reports/provenance.json")
    cohort(60, seed=1, effect=0).write_csv(project / "data/raw/north.csv")
    params["studies"]["wisconsin"]["external"]["north"] = {"path": "data/raw/north.csv"}
    project.write_params(params)
    project.run()
    after = Ledger.load(project / "reports/provenance.json")
    kept = [id for id in before.steps if "/train_" in id or id.endswith(".later")]
    assert len(kept) > 4 and all(after.steps[id] == before.steps[id] for id in kept)

    scores = project.metrics()["wisconsin"]["logistic"]["external"]
    assert scores["later"]["auc"] > 0.8 > scores["north"]["auc"]
    (failed,) = after.facts.table("wisconsin", "cautions", model="logistic", kind="external_failed")
    assert after.facts.spelt(failed["text"]).startswith("External set “north”")
    report = (project / "reports/report.html").read_text()
    for name, cases in (("later", 80), ("north", 60)):
        auc = f"wisconsin.logistic.external.{name}.auc"
        assert after.facts[f"wisconsin.external.{name}.cases"].value == cases
        assert after.facts[f"wisconsin.external.{name}.tries.external"].value == 1
        lines = pl.read_csv(project / f"reports/wisconsin/external_{name}_predictions.csv")
        assert lines["row"].n_unique() == cases and f'data-fact="{auc}"' in report
    assert "temporal validation" in (project / "reports/wisconsin/methods.txt").read_text()
    assert "for north have the raw labels" in project.call("roughdx", "verify")
