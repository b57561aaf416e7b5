"""Each chart of the report as a file for a paper."""

import json
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

import vl_convert

from roughdx.provenance.cache import cached
from roughdx.provenance.facts import Facts
from roughdx.report.drawing import can_draw
from roughdx.report.page import chapters
from roughdx.report.sections.comparison import overview
from roughdx.report.view import Page, View

# Drawing programs know this font, and the converter carries one of the same measures.
FONT = "Helvetica, Arial, sans-serif"


def _fixed(spec: dict[str, Any], width: int) -> dict[str, Any]:
    return spec | {"width": width, "config": spec["config"] | {"font": FONT}}


def png(spec: dict[str, Any], drawn: Path) -> bytes | None:
    """Draw a chart as a PNG, or return None if that cannot be done here.

    The folder `drawn` keeps earlier pictures, so that only a changed chart is drawn again.
    """
    if not can_draw():
        return None
    return _drawn("png", _fixed(spec, 400), drawn, scale=2.5)


def _drawn(form: str, spec: dict[str, Any], cache_folder: Path, **options: float) -> bytes:
    def draw() -> bytes:
        picture = getattr(vl_convert, f"vegalite_to_{form}")(spec, allowed_base_urls=[], **options)
        return picture.encode() if form == "svg" else picture

    return cached(
        cache_folder, [form, json.dumps(spec), options, version("vl-convert-python")], draw
    )


def figures(facts: Facts, study: str, drawn: Path) -> dict[str, bytes | None]:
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
        files[f"{stem}.svg"] = _drawn("svg", _fixed(spec, 480), drawn) if can_draw() else None
    return files
