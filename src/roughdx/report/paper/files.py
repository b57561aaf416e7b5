"""The draft for Word and for a browser, and its Table 1."""

from collections.abc import Callable
from typing import Any

from markupsafe import Markup

from roughdx.provenance.facts import Facts
from roughdx.provenance.summaries import as_csv
from roughdx.report import table_one
from roughdx.report.paper.draft import draft
from roughdx.report.paper.rounding import DraftPage
from roughdx.report.paper.word import Word
from roughdx.report.templating import templates_for
from roughdx.report.view import Levels, View


def draft_files(
    facts: Facts, study: str, levels: Levels, draw: Callable[[dict[str, Any]], bytes | None]
) -> dict[str, bytes]:
    """Return the files by name. `draw` gives the PNG of a chart, or None if it cannot."""
    view = View(DraftPage(facts, levels), study)
    body = draft(view)
    page = templates_for(view.page).get_template("paper_page.html")
    return {
        "paper.docx": Word(lambda chart: draw(view.page.charts[chart])).written(body),
        "paper.html": page.render(title=view.title, body=Markup(body)).encode(),
        "table1.csv": _table_one(view).encode(),
    }


def _table_one(view: View) -> str:
    """Return Table 1 as the text of a CSV file."""

    def text(cell: table_one.Cell) -> str:
        parts = (part if isinstance(part, str) else view.page.text(part) for part in cell)
        return "".join(parts).replace("\N{NO-BREAK SPACE}", " ")

    lines: list[list[table_one.Cell]] = [[["attribute"], ["level"], *table_one.heads(view)]]
    lines += [[[line.attribute], line.about, *line.cells] for line in table_one.lines(view)]
    return as_csv(map(text, line) for line in lines)
