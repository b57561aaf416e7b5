"""Check the report, metrics.json and the plot files against the facts."""

import json
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

from roughdx.errors import RoughdxError
from roughdx.provenance.ledger import REPORTS, Ledger
from roughdx.provenance.summaries import headline_metrics, plot_files
from roughdx.report.page import render, scripts
from roughdx.report.wording import WordedFacts

# A file is read from this folder, or from a bundle.
Read = Callable[[Path], bytes]


def metrics_file(ledger: Ledger, read: Read = Path.read_bytes) -> str:
    path = REPORTS / "metrics.json"
    try:
        shown = _flattened(json.loads(read(path)))
    except ValueError:
        raise RoughdxError(f"{path} is not valid JSON.") from None
    facts = _flattened(headline_metrics(ledger))
    for id in (id for id in facts | shown if shown.get(id) != facts.get(id)):
        raise RoughdxError(f"{path} has {shown.get(id)} for {id}, which is {facts.get(id)}.")
    return f"the {len(facts)} values in {path} are those facts"


def plots(ledger: Ledger, read: Read = Path.read_bytes) -> str:
    files = plot_files(ledger)
    for name, text in files.items():
        if read(REPORTS / name) != text.encode():
            raise RoughdxError(f"{REPORTS / name} has values that the facts do not give.")
    return f"the {len(files)} files in {REPORTS}/plots are those facts"


def _flattened(value: Any, home: str = "") -> dict[str, Any]:
    if not isinstance(value, dict):
        return {home[1:]: value}
    return {
        id: v for key, part in value.items() for id, v in _flattened(part, f"{home}.{key}").items()
    }


class _FigureParser(HTMLParser):
    """The id and text of each `data-fact` element."""

    def __init__(self) -> None:
        super().__init__()
        self.figures: list[tuple[str, str]] = []
        self._id: str | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._id = dict(attrs).get("data-fact")

    def handle_endtag(self, tag: str) -> None:
        self._id = None

    def handle_data(self, data: str) -> None:
        if self._id:
            self.figures.append((self._id, data))


def report(ledger: Ledger, read: Read = Path.read_bytes, whole: bool = True) -> str:
    """Check the figures in the report and, with `whole`, that drawing it again gives that page."""
    path, shown = REPORTS / "report.html", _FigureParser()
    page = read(path).decode(errors="replace")
    shown.feed(page)
    facts = WordedFacts(ledger.facts)
    for id, text in shown.figures:
        right = facts[id].text if id in facts else "no fact"
        if text != right:
            raise RoughdxError(f"{path} shows {text} for {id}, which is {right}.")
    subject = f"the {len(shown.figures):,} figures in {path}"
    has_charts = '<script id="vega">' in page
    if not whole or (has_charts and not scripts()):
        return f"{subject} are those facts"
    if page != render(ledger, scripts() if has_charts else ""):
        raise RoughdxError(f"{path} has words or chart values that the facts do not give.")
    return f"{subject}, and its charts, are those facts"
