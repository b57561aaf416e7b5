"""A study's charts as altair charts, taken from its report so that any release's will open."""

import json
import re
from pathlib import Path
from typing import Any

import altair as alt

from roughdx.errors import RoughdxError
from roughdx.provenance.facts import Facts

WIDTH = 480
_SPECS = re.compile(r'<script type="application/json" id="charts">(.*?)</script>', re.DOTALL)


def report_charts(report: Path, facts: Facts, study: str) -> dict[str, Any]:
    """Return the charts by their descriptions, once their marks are seen to show these facts."""
    embedded = report.is_file() and _SPECS.search(report.read_text("utf-8"))
    if not embedded:
        raise RoughdxError(f"{report} is missing or damaged. Run `snakemake --cores all` there.")
    charts: dict[str, Any] = {}
    for spec in json.loads(embedded[1]):
        marks = [mark for dataset in spec["datasets"].values() for mark in dataset]
        if not any(mark["fact"].startswith(f"{study}.") for mark in marks):
            continue
        if not all(_shows_its_fact(mark, facts) for mark in marks):
            raise RoughdxError(
                f"{report} is of another run than these results. Load the study again or, if "
                "that does not help, run `snakemake --cores all` there."
            )
        name, count = spec["description"], 1
        while name in charts:
            count += 1
            name = f"{spec['description']} ({count})"
        spec["config"]["legend"].pop("layout", None)  # Vega takes it, but altair's schema does not.
        kind = alt.LayerChart if "layer" in spec else alt.Chart
        charts[name] = kind.from_dict(_without_tags(spec) | {"width": WIDTH}, validate=False)
    return charts


def _without_tags(spec: dict[str, Any]) -> dict[str, Any]:
    """Altair puts a chart into a script element unescaped, which a column's name could close.

    An invisible word joiner after the "<" leaves the name looking as it did.
    """
    text = re.sub("<(?=/script|script|!--)", "<\N{WORD JOINER}", json.dumps(spec), flags=re.I)
    return json.loads(text)


def _shows_its_fact(mark: dict[str, Any], facts: Facts) -> bool:
    if mark["fact"] not in facts:
        return False
    row = facts[mark["fact"]].row
    return all(isinstance(value, str) or row.get(key) == value for key, value in mark.items())
