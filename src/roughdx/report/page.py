"""Assemble the report: one file that needs no network."""

from functools import cache
from types import ModuleType

import vl_convert
from markupsafe import Markup

from roughdx.provenance.ledger import Ledger
from roughdx.report.paper.draft import draft
from roughdx.report.sections import SECTIONS
from roughdx.report.templating import templates_for
from roughdx.report.traces import traces
from roughdx.report.view import Page, View


@cache
def scripts() -> str:
    return vl_convert.javascript_bundle(None)  # type: ignore[arg-type]


def chapters(view: View) -> list[tuple[ModuleType, Markup]]:
    """The sections that a study has, filled in."""
    templates = templates_for(view.page)
    return [
        (one, Markup(templates.get_template(one.__name__).render(vars(one), v=view)))
        for one in SECTIONS
        if view.rows(one.NEEDS)
    ]


def render(ledger: Ledger, vega: str) -> str:
    """`vega` is the text of `scripts()`."""
    page = Page(ledger.facts)
    views = [View(page, study) for study in ledger.studies]
    for view in views:
        draft(view, drawn=False)
    return (
        templates_for(page)
        .get_template("report.html")
        .render(
            views=views,
            chapters=chapters,
            page=page,
            traces=lambda: traces(ledger, page.shown.values()),
            vega=Markup(vega),
        )
    )
