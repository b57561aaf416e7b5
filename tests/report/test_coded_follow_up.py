"""A study whose statuses are bare codes, and whose external set lacks its main predictor."""

import follow_up_table
import polars as pl
from lxml import html
from project import Project, small

from roughdx.provenance.ledger import Ledger


def test_codes_cut_offs_and_missing_predictors_are_put_in_words(tmp_path):
    data = {"path": "data/raw/cases.csv", "label": "status", "positive": "1", "competing": ["2"]}
    data |= {"time": "months", "horizon": 36, "id": "patient"}
    external = {"column": "region", "values": ["b"]}
    params = small("logistic", data=data, external=external, threshold={"sensitivity": 0.9})
    project = Project.make(tmp_path / "study", params)
    follow_up_table.table().drop("site").with_columns(
        pl.col("status").replace({"alive": "0", "relapse": "1", "death": "2"}),
        pl.when(pl.int_range(600) < 480).then(pl.col("marker", "smoker")),
    ).write_csv(project / data["path"])
    project.run()

    paper = html.parse(project / "reports/wisconsin/paper.html").getroot()
    draft = " ".join(paper.text_content().split())
    assert "risk of the event (status = 1) by 36 months" in draft and "status (1)" not in draft
    assert "overall risk by the horizon" in draft and "class frequencies" not in draft
    assert "external cases were missing marker, smoker" in draft and "units or coding" not in draft
    outside = pl.read_csv(project / data["path"]).filter(region="b")
    assert f"included {outside['marker'].null_count()} of the 180 cases" in draft
    assert (
        "competing event (status = 2)"
        in (project / "reports/wisconsin/calculator.html").read_text()
    )

    traced = project.call("roughdx", "trace", "wisconsin.logistic.sensitivity", "--rows")
    assert "predictions on “1” cases" in traced and "“1” cases missed" in traced
    assert "The cut-off is a risk of one half" in traced
    facts = Ledger.load(project / "reports/provenance.json").facts
    for id in ("auc", "threshold.sensitivity", "external.threshold.sensitivity"):
        assert "one half" not in facts[f"wisconsin.logistic.{id}"].definition
