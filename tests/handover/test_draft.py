import json
import re
import shutil
import subprocess

import docx
import pytest
from clinic_table import AGE, MARKER, WARDS
from docx.text.hyperlink import Hyperlink
from pages import converted

from roughdx.provenance.ledger import Ledger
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
                fine = piece.text == facts[piece.address.removeprefix("../report.html#")].text
            elif not isinstance(piece, Hyperlink) and piece.style.name == "Name":
                fine = piece.text in names or numbering.fullmatch(piece.text)
            else:
                fine = not re.search(r"\d", piece.text)
            if not fine:
                yield piece.text


@pytest.mark.parametrize("name", ["clinic", "wisconsin", "wdbc", "thyroid"])
def test_every_result_is_a_fact_whose_trace_the_report_has(request, name):
    project = request.getfixturevalue("clinic" if name == "clinic" else "study")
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
    page = '<p>An AUC of 0.9 in <a data-fact="clinic.data.cases" href="#x">281</a> cases.</p>'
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
    assert all(row.cells[2].text or "authors" in row.cells[3].text for row in tripod.rows)
