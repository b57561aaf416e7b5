"""Each chart of the report as a file for a paper."""

import re

import vl_convert

from roughdx.provenance.ledger import Ledger
from roughdx.report.page import render
from roughdx.report.view import Page

WIDTH = 480
# Drawing programs know this font, and the converter carries one of the same measures.
FONT = "Helvetica, Arial, sans-serif"


def figures(ledger: Ledger) -> dict[str, str]:
    """SVG text by path."""
    page = Page(ledger.facts)
    render(ledger, "", page)
    files: dict[str, str] = {}
    for study, spec in zip(page.chart_studies, page.charts, strict=True):
        # A description can hold a user's class names, so only plain letters reach the path.
        words = re.findall("[a-z0-9]+", spec["description"].lower().replace("'", ""))
        stem = f"{study}/charts/{'-'.join(words)[:80]}"
        while f"{stem}.svg" in files:
            stem += "_"
        fixed = spec | {"width": WIDTH, "config": spec["config"] | {"font": FONT}}
        files[f"{stem}.svg"] = vl_convert.vegalite_to_svg(fixed, allowed_base_urls=[])
    return files
