import json
import re
import shutil
import subprocess
from dataclasses import asdict
from decimal import Decimal
from itertools import product

import docx
import pytest
from clinic_table import AGE, MARKER, WARDS
from docx.text.hyperlink import Hyperlink
from lxml import html
from pages import converted

from roughdx.analyses.model_descriptions import KINDS, shared_settings
from roughdx.models.catalog import NAMES
from roughdx.models.model import Model
from roughdx.provenance.facts import Column, Facts, Table
from roughdx.provenance.ledger import Ledger
from roughdx.report.paper.rounding import rounded
from roughdx.report.paper.word import Word


def paragraphs(document):
    cells = (cell for table in document.tables for row in table.rows for cell in row.cells)
    return [*document.paragraphs, *(one for cell in cells for one in cell.paragraphs)]


def untraced(document, facts):
    """Each piece with a digit that is neither the fact that it links to, nor a known name."""
    names = {fact.text for fact in facts.values() if fact.about["style"] in ("name", "model")}
    names |= {fact.about["label"] for fact in facts.values()} | set(WARDS)
    numbering = re.compile(r"(Table|Figure) \d+|(Development|Evaluation) 4\.\d|\d\d?[a-g]?")
    for paragraph in paragraphs(document):
        for piece in paragraph.iter_inner_content():
            if isinstance(piece, Hyperlink) and piece.address:
                fine = piece.text == rounded(facts[piece.address.removeprefix("../report.html#")])
            elif not isinstance(piece, Hyperlink) and piece.style.name == "Name":
                fine = piece.text in names or numbering.fullmatch(piece.text)
            else:
                fine = not re.search(r"\d", piece.text)
            if not fine:
                yield piece.text


@pytest.mark.parametrize("name", ["clinic", "cohort", "wisconsin", "wdbc", "thyroid"])
def test_every_result_is_a_fact_whose_trace_the_report_has(request, name):
    fixture = {"clinic": "clinic", "cohort": "follow_up_study"}.get(name, "study")
    project = request.getfixturevalue(fixture)
    document = docx.Document(project / f"reports/{name}/paper.docx")
    assert list(untraced(document, Ledger.load(project / "reports/provenance.json").facts)) == []
    page = (project / "reports/report.html").read_text()
    traces = json.loads(re.search(r'id="traces">(.*?)</script>', page)[1])["facts"]
    links = [link for one in paragraphs(document) for link in one.hyperlinks]
    linked = {link.address.partition("#")[2] for link in links if link.address}
    assert len(linked) > 100 and linked <= traces.keys()
    marks = set(document.element.xpath("//w:bookmarkStart/@w:name"))
    assert {link.fragment for link in links if not link.address} <= marks


def test_that_check_finds_a_loose_number_and_a_wrong_one(clinic, tmp_path):
    link = '<a data-fact="clinic.data.cases" href="../report.html#clinic.data.cases">281</a>'
    page = f"<p>An AUC of 0.9 in {link} cases.</p>"
    (tmp_path / "a.docx").write_bytes(Word(bytes).written(page))
    facts = Ledger.load(clinic / "reports/provenance.json").facts
    assert list(untraced(docx.Document(tmp_path / "a.docx"), facts)) == ["An AUC of 0.9 in ", "281"]


def test_it_converts_names_the_predictors_and_ends_with_the_checklists(clinic, tmp_path):
    pdf = converted(shutil.copy(clinic / "reports/clinic/paper.docx", tmp_path / "a.docx"), "pdf")
    text = " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())
    assert f"The candidate predictors were {AGE}, {MARKER}," in text
    assert "North *" in text and "Recalibration, tested on external cases" in text
    *_, tripod, probast = docx.Document(tmp_path / "a.docx").tables
    assert (len(tripod.rows), len(probast.rows)) == (1 + 52, 1 + 12)
    status = {row.cells[0].text: row.cells[2].text for row in tripod.rows}
    assert (status["13"], status["22"], status["16"]) == ("Answered", "In part", "Not answered")


def test_the_checklist_claims_only_what_the_text_has(study):
    *_, tripod, _ = docx.Document(study / "reports/thyroid/paper.docx").tables
    status = {row.cells[0].text: row.cells[2].text for row in tripod.rows}
    # Naive Bayes has no equation, and this study has no units, subgroups or external set.
    assert {status[item] for item in ("9b", "14", "22")} == {"Not answered"}
    assert {status[item] for item in ("12f", "20c", "23b", "24")} == {"Not done"}


def test_estimates_follow_one_rounding_rule(clinic):
    facts = Ledger.load(clinic / "reports/provenance.json").facts
    page = html.parse(clinic / "reports/clinic/paper.html")
    shown = {link.get("data-fact"): link.text for link in page.xpath("//a[@data-fact]")}
    estimates = [id for id in shown if re.search(r"\.(auc|brier|slope)(_low|_high)?$", id)]
    assert len(estimates) > 30
    for id in estimates:
        value = facts[id].value
        wanted = f"{Decimal(f'{value:.0e}'):f}" if 1e-6 <= abs(value) < 5e-4 else f"{value:z.3f}"
        assert shown[id].replace("−", "-") == wanted


@pytest.mark.parametrize("style", ["error", "ratio", "number"])
def test_a_tiny_estimate_keeps_its_sign(style):
    table = Table("gains", {"gain": Column("Gain", style)})
    wanted = {-0.0004: "−0.0004", 0.000026: "0.00003", -0.0006: "−0.001", -1e-9: "0.000"}
    for number, value in enumerate(wanted):
        table.add(f"s.{number}", {"gain": value}, [])
    assert list(map(rounded, Facts({"step": [asdict(table)]}).values())) == list(wanted.values())


def test_the_external_set_has_its_own_curves_and_figures(clinic):
    page = html.parse(clinic / "reports/clinic/paper.html")
    charts = set(page.xpath("//div[@data-chart]/@aria-label"))
    assert {"Calibration", "Calibration, external", "Decision curves, external"} <= charts
    quoted = {id.split(".", 2)[2] for id in page.xpath("//a/@data-fact")}
    for where, name in product(("", "external."), ("observed_expected_low", "ici")):
        assert f"{where}calibration.2.{name}" in quoted


def test_the_page_beside_the_word_file_has_the_same_links(clinic):
    document = docx.Document(clinic / "reports/clinic/paper.docx")
    links = {link.address for part in paragraphs(document) for link in part.hyperlinks} - {""}
    page = html.parse(clinic / "reports/clinic/paper.html")
    assert set(page.xpath("//a[@data-fact]/@href")) == links


def test_each_column_of_the_flow_adds_up(clinic):
    page = html.parse(clinic / "reports/clinic/paper.html")
    rows = [row.findall("td") for row in page.xpath("//table[@class='flow']//tr")[::2]]
    columns = list(zip(*rows, strict=True))
    assert len(columns) == 2
    for column in columns:
        records, removed, kept = ([int(link.text) for link in box.iter("a")] for box in column)
        assert records[0] == sum(removed) + kept[0]


@pytest.mark.parametrize(
    ("stated", "used", "idle"),
    [
        ({"kind": "auto"}, [], ["population"]),
        ({"kind": "auto", "trainer": "momentum"}, ["population", "momentum"], []),
        ({"kind": "bp", "trainer": "gradient"}, ["learning_rate"], ["momentum"]),
        ({"kind": "svm", "inputs": "reduct", "search": "greedy"}, ["bins"], ["search_population"]),
    ],
)
def test_the_methods_leave_out_settings_that_did_nothing(stated, used, idle):
    settings = shared_settings(list(Model.of("models.m", stated, {}).candidates(100).values()))
    assert all(settings[name] for name in used) and not any(settings[name] for name in idle)


def test_every_kind_of_model_is_described():
    assert KINDS.keys() == set(NAMES)
