"""Assemble the report: one file that needs no network."""

from types import ModuleType

import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from roughdx.provenance.ledger import Ledger
from roughdx.report.sections import SECTIONS
from roughdx.report.traces import traces
from roughdx.report.view import Page, View, name


def render(ledger: Ledger, page: Page | None = None) -> str:
    """Pass a `page` to keep the charts."""
    page = page or Page(ledger.facts)
    templates = Environment(
        loader=PackageLoader("roughdx.report"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=page.show,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["name"] = name

    def section(module: ModuleType, view: View) -> Markup:
        return Markup(templates.from_string(module.TEMPLATE).render(vars(module), v=view))

    return templates.get_template("report.html").render(
        views=[View(page, study) for study in ledger.studies],
        sections=SECTIONS,
        section=section,
        page=page,
        traces=lambda: traces(ledger, page.shown.values()),
        vega=Markup(vl_convert.javascript_bundle(None)),  # type: ignore[arg-type]
    )
