"""Each chart of the report as a file for a paper."""

import re
from typing import Any

import vl_convert

from roughdx.provenance.facts import Facts
from roughdx.report.drawing import can_draw
from roughdx.report.page import chapters
from roughdx.report.sections.comparison import overview
from roughdx.report.view import Page, View

# Drawing programs know this font, and the converter carries one of the same measures.
FONT = "Helvetica, Arial, sans-serif"


def _fixed(spec: dict[str, Any], width: int) -> dict[str, Any]:
    return spec | {"width": width, "config": spec["config"] | {"font": FONT}}


def png(spec: dict[str, Any]) -> bytes | None:
    if not can_draw():
        return None
    return vl_convert.vegalite_to_png(_fixed(spec, 400), scale=2.5, allowed_base_urls=[])


def _svg(spec: dict[str, Any]) -> bytes:
    return vl_convert.vegalite_to_svg(_fixed(spec, 480), allowed_base_urls=[]).encode()


def figures(facts: Facts, study: str) -> dict[str, bytes | None]:
    """SVG files by path, with None for those that cannot be drawn here."""
    chapters(view := View(page := Page(facts), study))
    overview(view)
    files: dict[str, bytes | None] = {}
    for spec in page.charts:
        # A description can hold a user's class names, so only plain letters reach the path.
        words = re.findall("[a-z0-9]+", spec["description"].lower().replace("'", ""))
        stem = f"charts/{'-'.join(words)[:80]}"
        while f"{stem}.svg" in files:
            stem += "_"
        files[f"{stem}.svg"] = _svg(spec) if can_draw() else None
    return files
