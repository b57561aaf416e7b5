"""The files of reports/<study>/ that stay out of git, and so may name a category's levels."""

from pathlib import Path

from roughdx.provenance.facts import Facts
from roughdx.report.calculator.models import calculators
from roughdx.report.calculator.page import calculator_page
from roughdx.report.calculator.workbook import calculator_workbook
from roughdx.report.figures import figures, png
from roughdx.report.paper.files import draft_files
from roughdx.report.view import Levels, Page, View


def documents(facts: Facts, study: str, levels: Levels, drawn: Path) -> dict[str, bytes | None]:
    """Return the draft, Table 1, the calculators and the charts of a study, by file name.

    The content is None for a chart that cannot be drawn here. The folder `drawn` keeps earlier
    pictures for reuse.
    """
    view = View(Page(facts, levels), study)
    files = draft_files(facts, study, levels, lambda chart: png(chart, drawn))
    if models := calculators(view):
        files["calculator.html"] = calculator_page(view.title, models).encode()
        files["calculator.xlsx"] = calculator_workbook(view.title, models)
    return files | figures(facts, study, drawn)
