"""An external test set is read as the study was, and never overlaps it."""

import numpy as np
import polars as pl
import pytest
from project import Project, small

from roughdx.analyses.external import no_risk_table
from roughdx.audit.verify import verify
from roughdx.data.tables.clean import clean
from roughdx.data.tables.external import read_external
from roughdx.data.tables.spec import Data, External
from roughdx.errors import RoughdxError

NORTH = External(column="site", values=["north"])


def table():
    rng, ill = np.random.default_rng(0), np.arange(120) % 2
    return pl.DataFrame(
        {
            "patient": [f"P{number:03}" for number in range(120)],
            "site": ["South"] * 90 + ["North"] * 30,
            "size": (rng.normal(size=120) + 2 * ill).round(4),
            "mass": rng.normal(size=120).round(4),
            "girth": rng.normal(size=120).round(4),
            "shape": [*rng.choice(["round", "oval"], 119), "star"],
            "class": np.array(["well", "ill"])[ill],
        }
    )


def saved(frame, path, **more):
    frame.write_csv(path)
    return Data(path=str(path), label="class", positive="ill", **more)


def test_rows_marked_by_a_column_have_no_say_in_the_study(tmp_path):
    data = saved(table(), tmp_path / "all.csv")
    cases, account = clean(data, NORTH)
    alone = clean(saved(table()[:90].drop("site"), tmp_path / "south.csv"))[0]
    assert (cases.features, cases.levels) == (alone.features, alone.levels)
    assert np.array_equal(cases.X, alone.X)
    assert account.flags.select("external", "unlabelled").sum().row(0) == (30, 0)
    external = read_external(data, NORTH)
    assert external.cases.rows.tolist() == list(range(91, 121))
    assert (external.unseen, external.overlap) == (1, "no id is on both sides")


def test_a_second_file_may_be_saved_another_way(tmp_path):
    data = saved(table()[:90].drop("site"), tmp_path / "south.csv")
    north = table()[90:].with_columns(pl.col("class").str.to_uppercase()).rename(str.title)
    north[:, ::-1].write_csv(tmp_path / "north.csv", separator=";", decimal_comma=True)
    got = read_external(data, External(path=str(tmp_path / "north.csv"))).cases
    wanted = read_external(saved(table(), tmp_path / "all.csv"), NORTH).cases
    assert np.array_equal(got.X, wanted.X, equal_nan=True)
    assert np.array_equal(got.y, wanted.y)


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda north: north.with_columns(pl.col("patient").replace("P095", " p003")), "an id"),
        (lambda north: pl.concat([north, table()[:1].with_columns(patient=pl.lit("X"))]), "values"),
        (lambda north: north.drop("patient"), "external.id"),
        (lambda north: north.with_columns(patient=None), "external.id"),
        (lambda north: north.drop("class"), "external.label"),
        (lambda north: north.drop("mass"), "'mass'"),
        (lambda north: north.filter(pl.col("class") == "ill"), "no case of 'well'"),
        (lambda north: north.with_columns(pl.col("class").replace("ill", "sick")), "'sick'"),
    ],
)
def test_an_unfit_second_file_is_refused(change, said, tmp_path):
    data = saved(table()[:90].drop("site"), tmp_path / "south.csv", id="patient")
    change(table()[90:]).write_csv(tmp_path / "north.csv")
    with pytest.raises(RoughdxError, match=said):
        read_external(data, External(path=str(tmp_path / "north.csv")))


@pytest.mark.parametrize(
    ("external", "said"),
    [
        (NORTH, "share an id.*data rows 96 .* data row 4"),
        (External(column="sight", values=["North"]), "Did you mean 'site'"),
        (External(column="site", values=["Nort"]), "Did you mean 'North'"),
        (External(column="site", values=["North", "South"]), "every row"),
    ],
)
def test_an_unfit_column_is_refused(external, said, tmp_path):
    moved = table().with_columns(pl.col("patient").replace("P095", "P003"))
    with pytest.raises(RoughdxError, match=said):
        read_external(saved(moved, tmp_path / "all.csv"), external)


def test_other_units_and_spellings_are_named(tmp_path):
    data = saved(table()[:90].drop("site"), tmp_path / "south.csv")
    north = table()[90:].with_columns(pl.col("size") + 100, shape=pl.lit("O"), mass=None)
    north.write_csv(tmp_path / "north.csv")
    assert read_external(data, External(path=str(tmp_path / "north.csv"))).strange == {
        "size": ("outside the study's range", 30),
        "shape": ("of a new category", 30),
        "mass": ("missing", 30),
    }
    assert read_external(saved(table(), tmp_path / "all.csv"), NORTH).strange == {}


def test_ids_that_count_up_are_compared_too(tmp_path):
    counted = table().drop("patient").with_columns(sample_id=np.r_[1:91, 1:31])
    with pytest.raises(RoughdxError, match=r"share an id.* 30 in all"):
        read_external(saved(counted, tmp_path / "all.csv"), NORTH)


@pytest.mark.parametrize("cut", [200, 350, 600])
def test_coarse_rows_may_agree_by_chance_but_not_be_exported_again(cut, wisconsin, tmp_path):
    X, y = wisconsin
    scores = pl.DataFrame(X, [f"score {at}" for at in "abcdefghi"], orient="row").fill_nan(None)
    scores = scores.with_columns(pl.Series("class", np.array(["well", "ill"])[y]))
    data, later = saved(scores[:cut], tmp_path / "study.csv"), tmp_path / "later.csv"
    scores[cut:].write_csv(later)
    assert len(read_external(data, External(path=str(later))).cases.y) == 699 - cut
    scores[: cut + 50].write_csv(later)
    with pytest.raises(RoughdxError, match="share all their values"):
        read_external(data, External(path=str(later)))


def test_a_column_keeps_its_rows_from_every_fit(tmp_path, monkeypatch):
    data = {"path": "data/raw/cases.csv", "label": "class", "positive": "ill"}
    external = {"column": "site", "values": ["North"]}
    params = small("logistic_tuned", data=data, external=external, threshold={"miss_cost": 5})
    project = Project.make(tmp_path / "study", params)
    swapped = table()["class"][:90].append(table()["class"][90:].reverse())
    table().with_columns(swapped).write_csv(project / data["path"])
    project.run()
    found = project.metrics()["wisconsin"]["logistic_tuned"]
    assert found["external"]["auc"] < 0.2 < 0.8 < found["auc"]
    assert pl.read_csv(project / "reports/wisconsin/splits.csv")["row"].max() == 90
    monkeypatch.chdir(project.folder)
    assert any("60 external predictions" in line for line in verify(rebuild=False))


@pytest.mark.parametrize(("lacking", "shown"), [(0, []), (2, ["<5"]), (9, [9]), (118, ["hidden"])])
def test_a_count_of_cases_with_no_risk_singles_nobody_out(tmp_path, lacking, shown):
    cases = clean(saved(table(), tmp_path / "all.csv"))[0]
    counted = no_risk_table("s", cases, {"m": cases.rows[:lacking].tolist()})
    assert [row["cells"]["count"] for row in counted.rows] == shown
