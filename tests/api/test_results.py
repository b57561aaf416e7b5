"""`load` on studies that the shell ran."""

import io
import json
import shutil
from pathlib import Path

import altair as alt
import clinic_table
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from project import ROOT

import roughdx
from roughdx import RoughdxError
from roughdx.data.tables.spreadsheet import inert
from roughdx.provenance.ledger import Ledger

NEW = clinic_table.table(seed=1).drop("dx").head(60)


def test_the_comparison_has_the_published_scores_best_first(clinic):
    comparison = roughdx.load(clinic.folder).comparison
    published = json.loads((clinic / "reports/metrics.json").read_text())["clinic"]
    assert set(comparison["model"]) == {"logistic", "points", "naive_bayes", "no_skill"}
    assert comparison["brier"].is_sorted()
    for row in comparison.iter_rows(named=True):
        assert all(row[name] == published[row["model"]][name] for name in ("brier", "auc"))


def test_the_comparison_counts_the_calls_that_predict_makes(clinic):
    results = roughdx.load(clinic.folder)
    facts = Ledger.load(clinic / "reports/provenance.json").facts
    rows = {row["model"]: row for row in results.comparison.iter_rows(named=True)}
    logistic, points = rows["logistic"], rows["points"]
    assert logistic["missed"] == facts["clinic.logistic.threshold.missed"].value
    assert logistic["missed"] < facts["clinic.logistic.missed"].value
    used = results.predict(NEW, model="logistic")["threshold"][0]
    assert (logistic["threshold"], points["threshold"]) == (pytest.approx(used), None)
    for row in (logistic, points):
        assert row["sensitivity"] == facts[f"{row['id']}.sensitivity"].value


def test_every_fact_is_a_cell_of_a_table(study):
    facts = Ledger.load(study / "reports/provenance.json").facts
    cells = {}
    for name in roughdx.load(study.folder).studies:
        results = roughdx.load(study.folder, name)
        for table in map(results.table, results.tables):
            for row in table.iter_rows(named=True) if "id" in table else ():
                cells |= {f"{row['id']}.{column}": cell for column, cell in row.items()}
    for id, fact in facts.items():
        if fact.about["style"] == "sentence":
            assert cells[id] == facts.spelt(fact)
        else:
            assert cells[id] in (fact.value, str(fact.value)), id


def test_predictions_and_cautions_are_those_of_the_command(clinic, tmp_path, capsys):
    NEW.write_csv(tmp_path / "new.csv")
    said = clinic.call("roughdx", "predict", tmp_path / "new.csv", "-o", tmp_path / "out.csv")
    results, start = roughdx.load(clinic.folder), Path.cwd()
    predicted = results.predict(NEW)
    assert Path.cwd() == start
    assert capsys.readouterr().err == said
    assert set(predicted["model"]) == {results.recommended}
    ours = pl.read_csv(io.StringIO(inert(predicted).write_csv()))
    assert_frame_equal(ours, pl.read_csv(tmp_path / "out.csv"))
    from_pandas = pd.DataFrame(NEW.to_dict(as_series=False)).set_index("patient")
    assert_frame_equal(results.predict(from_pandas), predicted)


def test_bad_requests_are_named(clinic, study, tmp_path):
    results = roughdx.load(clinic.folder)
    for call, message in (
        (lambda: results.predict(NEW.drop("smoker")), "^The frame lacks columns.*'smoker'"),
        (lambda: results.predict(NEW, model="svm"), "no model 'svm'; choose with model="),
        (lambda: results.predict(NEW, mising=[1]), "Did you mean 'missing'"),
        (lambda: results.table("calibraton"), "Did you mean 'calibration'"),
        (lambda: roughdx.load(tmp_path), "holds no finished study"),
        (lambda: roughdx.load(study.folder, "wdb"), "Did you mean 'wdbc'"),
        (lambda: roughdx.load(study.folder).comparison, "studies wisconsin, wdbc, thyroid"),
    ):
        with pytest.raises(RoughdxError, match=message):
            call()


def test_charts_are_valid_and_of_the_chosen_study(study):
    charts = roughdx.load(study.folder, "wdbc").charts
    assert len(charts) >= len(list((study / "reports/wdbc/charts").iterdir()))
    for chart in charts.values():
        assert isinstance(chart, alt.TopLevelMixin)
        marks = [mark for dataset in chart.to_dict()["datasets"].values() for mark in dataset]
        assert marks and all(mark["fact"].startswith("wdbc.") for mark in marks)


def test_a_columns_name_cannot_close_a_charts_script(clinic):
    chart = roughdx.load(clinic.folder).charts[f"Risk by {clinic_table.WARD}"]
    html = chart._repr_mimebundle_()["text/html"]
    assert "ward's <" in html
    assert html.count("</script>") == html.count("<script")


def test_files_of_another_run_are_never_passed_off_as_these_results(clinic, tmp_path):
    copy = clinic.copy(tmp_path / "copy", without=[".git", ".snakemake", "results"])
    results = roughdx.load(copy.folder)
    assert set(results.table("predictions")["truth"]) == {"ill", "well"}
    brier = results.comparison["brier"][0]
    report = copy / "reports/report.html"
    report.write_text(report.read_text().replace(str(brier), "0.01"))
    with pytest.raises(RoughdxError, match="is of another run"):
        results.charts  # noqa: B018
    copy.edit("reports/clinic/predictions.csv", "ill", "well")
    with pytest.raises(RoughdxError, match="is not the file of these results"):
        results.table("predictions")
    assert "Changed since" not in repr(results)
    copy.edit("params.yaml", "seed: 1", "seed: 2")
    assert "Changed since this run: parameter seed" in repr(results)
    copy.edit("reports/provenance.json", '"seed": 1', '"seed": 2')
    with pytest.raises(RoughdxError, match="has been run again"):
        results.predict(NEW)


@pytest.mark.parametrize(
    "ledger",
    sorted(ROOT.glob("tests/formats/**/provenance.json")),
    ids=lambda path: path.parent.name,
)
def test_the_results_of_every_release_open(ledger, tmp_path):
    (tmp_path / "reports").mkdir()
    shutil.copy(ledger, tmp_path / "reports")
    for name in roughdx.load(tmp_path).studies:
        results = roughdx.load(tmp_path, name)
        assert results.comparison["auc"].is_between(0, 1).all()
        assert results.comparison["model"][0] in results._repr_html_()
