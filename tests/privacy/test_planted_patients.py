"""Patients are planted in a table, and then looked for in all that a run publishes."""

import json
import re
from zipfile import ZipFile

import numpy as np
import polars as pl
import pytest
from outsider import possible
from pages import opened, visit
from project import Project

from roughdx.provenance.ledger import Ledger

STUDY = 400
RARE_NAMES = ["Zabriskie", "Quillfeather", "Oyelaran", "8642"]
# The attribute, and the level of Table 1 that holds its planted patient.
PLANTED = {"hiv": "1", "smoker": "rarer levels", "code": "rarer levels", "diet": "vegan"}


def table():
    """Row 0 has each rare value, and is the one ill vegan. The last 100 rows are external."""
    rng, count = np.random.default_rng(0), STUDY + 100
    marker = rng.normal(size=count).round(2)
    ill = rng.logistic(size=count) < 1.5 * marker
    ill[:24] = np.arange(24) == 0
    first = np.arange(count) == 0
    smoker = rng.choice(["never", "former", "current"], count).astype(object)
    smoker[[0, STUDY]] = RARE_NAMES[:2]
    centre = np.array(["A", "B", "C"], dtype=object)[np.arange(count) % 3]
    centre[0] = RARE_NAMES[2]
    return pl.DataFrame(
        {
            "marker": marker,
            "hiv": (first | (np.arange(count) == STUDY + 1)) * 1,
            "smoker": smoker.tolist(),
            "code": np.where(first, 8642, 8640),
            "diet": np.where(np.arange(count) < 24, "vegan", rng.choice(["fish", "meat"], count)),
            "centre": centre.tolist(),
            "wave": np.where(np.arange(count) < STUDY, "early", "late"),
            "dx": np.where(ill, "ill", "well"),
        }
    )


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    data = {"path": "data/raw/cases.csv", "label": "dx", "positive": "ill"}
    study = {"data": data, "subgroups": list(PLANTED), "site": "centre"}
    study["external"] = {"column": "wave", "values": ["late"]}
    params = {"evaluation": {"folds": 3, "repeats": 1}, "studies": {"s": study}}
    params["models"] = {"logistic": {"kind": "logistic"}, "points": {"kind": "points"}}
    made = Project.make(tmp_path_factory.mktemp("planted"), params)
    table().write_csv(made / "data/raw/cases.csv")
    made.run()
    made.call("roughdx", "bundle", "audit.zip")
    return made


@pytest.fixture(scope="module")
def facts(project):
    return Ledger.load(project / "reports/provenance.json").facts


def test_no_file_names_a_rare_value(project):
    names = ["report.html", "provenance.json", "metrics.json", "s/table1.csv", "s/calculator.html"]
    texts = {name: (project / "reports" / name).read_bytes() for name in names}
    for name in ("audit.zip", "reports/s/paper.docx", "reports/s/calculator.xlsx"):
        with ZipFile(project / name) as archive:
            texts |= {f"{name}/{part}": archive.read(part) for part in archive.namelist()}
    assert b"vegan" in texts["reports/s/paper.docx/word/document.xml"]
    pattern = rf"(?<![\w.+/])({'|'.join(RARE_NAMES)})(?![\w.+/])".encode()
    assert [name for name, text in texts.items() if re.search(pattern, text)] == []


@pytest.mark.parametrize("attribute", PLANTED)
def test_table_one_and_the_subgroups_together_do_not_count_a_planted_patient(facts, attribute):
    told = {}
    for row in facts.table("s", "cohort", attribute=attribute):
        if "level" in row and row.get("group") < 3:
            told.setdefault(row.get("level"), []).append(row.get("hidden") or row.get("count"))
    raw = table()[:STUDY].with_columns(pl.col(attribute).cast(pl.String))

    def level_of(row):
        return row.get("group") if row.get("group") in told else PLANTED[attribute]

    for row in facts.table("s", "subgroup_sizes", column=attribute):
        if not isinstance(row.get("cases"), str):
            told[level_of(row)][0] = row.get("cases")
    for row in facts.table("s", "subgroups", column=attribute):
        # Any figure in full is taken to give away the group's count of each class.
        figures = [row.get(name) for name in ("auc", "brier", "sensitivity", "specificity")]
        if figures != [round(figures[0], 2), round(figures[1], 3), "hidden", "hidden"]:
            labels = raw.filter(pl.col(attribute) == level_of(row))["dx"]
            told[level_of(row)][1:] = (labels == "well").sum(), (labels == "ill").sum()
    classes = [row.get("cases") for row in facts.table("s", "classes")]
    span = possible(
        [line[0] for line in told.values()], [line[1:] for line in told.values()], classes
    )
    least, most = span([list(told).index(PLANTED[attribute])], [1])
    assert least == 0 and most >= 4


def test_a_group_of_all_but_one_patient_is_not_scored_and_others_are(facts):
    scored = {(row.get("column"), row.get("group")) for row in facts.table("s", "subgroups")}
    assert {column for column, _ in scored} == {"smoker", "diet"} and len(scored) == 5


def test_the_sites_do_not_add_up_to_the_patient_of_another(facts):
    sizes = {row.get("group"): row.get("cases") for row in facts.table("s", "site_sizes")}
    assert sizes == {"A": 133, "B": 133, "C": "hidden", "(rarer values)": "<5"}
    last = facts.table("s", "sites", model="logistic")[-1]
    assert (last.get("cases"), last.get("sensitivity")) == ("hidden", "hidden")
    assert last.get("auc") == round(last.get("auc"), 2)
    assert facts["s.logistic.site.spread.sites"].value == 3


def test_the_external_patients_are_not_counted(project, facts):
    lines = pl.read_csv(project / "reports/s/table1.csv", infer_schema=False)
    assert lines.filter(attribute="hiv")[:, -2].to_list() == ["hidden", "<5"]
    assert lines.filter(attribute="hiv")[0, -1] == "–"
    assert "s.external.unseen" not in facts and facts["s.external.missing"].value == 1


def test_no_term_or_effect_rests_on_a_planted_patient(project, facts):
    rows = [row for name in ("equation", "card", "effects") for row in facts.table("s", name)]
    assert {row.get("attribute") for row in rows} == {"marker", "smoker", "diet"}
    assert not [row for row in rows if row.get("level") == f"level {row.get('code')}"]
    assert {row.get("attributes") for row in facts.table("s", "importance")} == {1}
    table()[:1].vstack(table()[:1].with_columns(hiv=0, code=8640).cast(table().schema)).write_csv(
        project / "two.csv"
    )
    project.call("roughdx", "predict", "two.csv", "--model", "logistic", "-o", "risks.csv")
    assert pl.read_csv(project / "risks.csv")["probability_ill"].n_unique() == 1


def test_the_audit_and_the_page_take_the_marks(project, browser):
    assert "equal scikit-learn's" in project.call("roughdx", "verify")
    traced = project.call("roughdx", "trace", "s.data.site.1.4.cases", "--json")
    assert json.loads(traced)["value"] == "<5"
    page = opened(browser, project)
    visit(page, "s")
    text = " ".join(page.inner_text("#s-subgroup_sizes").split())
    assert "hiv 0 (cases: hidden); hiv (rarer values) (cases: <5)" in text
    assert "its other figures are rounded" in text and page.faults == []
