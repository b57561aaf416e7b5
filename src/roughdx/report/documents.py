"""The files of reports/<study>/ that stay out of git, and so may name a category's levels."""

from roughdx.provenance.ledger import Ledger
from roughdx.report.calculator.models import Levels, calculators
from roughdx.report.calculator.page import calculator_page
from roughdx.report.calculator.workbook import calculator_workbook


def documents(ledger: Ledger, study: str, levels: Levels) -> dict[str, bytes]:
    files = {}
    if models := calculators(ledger.facts, study, levels):
        files["calculator.html"] = calculator_page(study, models).encode()
        files["calculator.xlsx"] = calculator_workbook(study, models)
    return files
