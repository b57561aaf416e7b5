"""Assemble the report: one file that needs no network."""

from functools import cache
from types import ModuleType
from typing import Any

import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from roughdx.provenance.ledger import Ledger
from roughdx.report.sections import SECTIONS
from roughdx.report.traces import traces
from roughdx.report.view import Page, View, name


@cache
def scripts() -> str:
    return vl_convert.javascript_bundle(None)  # type: ignore[arg-type]


def environment(**options: Any) -> Environment:
    return Environment(
        loader=PackageLoader("roughdx.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        **options,
    )


def render(ledger: Ledger, vega: str, page: Page | None = None) -> str:
    """`vega` is the text of `scripts()`. Pass a `page` to keep the charts."""
    page = page or Page(ledger.facts)
    templates = environment(finalize=page.show)
    templates.filters["name"] = name
    compiled = cache(templates.from_string)

    def section(module: ModuleType, view: View) -> Markup:
        return Markup(compiled(module.TEMPLATE).render(vars(module), v=view))

    return templates.get_template("report.html").render(
        views=[View(page, study) for study in ledger.studies],
        sections=SECTIONS,
        section=section,
        page=page,
        traces=lambda: traces(ledger, page.shown.values()),
        vega=Markup(vega),
    )
