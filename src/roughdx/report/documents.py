"""The files of reports/<study>/ that stay out of git, and so may name a category's levels."""

from pathlib import Path

from roughdx.provenance.facts import Facts
from roughdx.provenance.summaries import as_csv
from roughdx.report import table_one
from roughdx.report.calculator.models import calculators
from roughdx.report.calculator.page import calculator_page
from roughdx.report.calculator.workbook import calculator_workbook
from roughdx.report.figures import figures, png
from roughdx.report.paper.draft import draft
from roughdx.report.paper.word import Word
from roughdx.report.view import Levels, Page, View


def documents(facts: Facts, study: str, levels: Levels, drawn: Path) -> dict[str, bytes | None]:
    """Return the draft, Table 1, the calculators and the charts of a study, by file name.

    The content is None for a chart that cannot be drawn here. The folder `drawn` keeps earlier
    pictures for reuse.
    """
    view = View(Page(facts, levels), study)
    word = Word(lambda chart: png(view.page.charts[chart], drawn))
    files = {"paper.docx": word.written(draft(view)), "table1.csv": _table_one(view).encode()}
    if models := calculators(view):
        files["calculator.html"] = calculator_page(view.title, models).encode()
        files["calculator.xlsx"] = calculator_workbook(view.title, models)
    return files | figures(facts, study, drawn)


def _table_one(view: View) -> str:
    """Return Table 1 as the text of a CSV file."""

    def text(cell: table_one.Cell) -> str:
        parts = (part if isinstance(part, str) else view.page.text(part) for part in cell)
        return "".join(parts).replace("\N{NO-BREAK SPACE}", " ")

    lines: list[list[table_one.Cell]] = [[["attribute"], ["level"], *table_one.heads(view)]]
    lines += [[[line.attribute], line.about, *line.cells] for line in table_one.lines(view)]
    return as_csv(map(text, line) for line in lines)
