"""Assemble the report: one file that needs no network."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import version

import vl_convert
from markupsafe import Markup

from roughdx.provenance.cache import cached, user_cache
from roughdx.provenance.ledger import Ledger
from roughdx.report.calculator.models import offered
from roughdx.report.drawing import can_draw
from roughdx.report.paper.draft import draft
from roughdx.report.sections import CHAPTERS, SECTIONS
from roughdx.report.sections.comparison import overview
from roughdx.report.templating import templates_for
from roughdx.report.traces import traces
from roughdx.report.view import Page, View, name


@cache
def scripts() -> str:
    """The chart library, or nothing where it cannot be bundled."""
    if not can_draw():
        return ""
    return cached(user_cache("scripts"), version("vl-convert-python"), _bundle).decode()


def _bundle() -> bytes:
    return vl_convert.javascript_bundle(None).encode()  # type: ignore[arg-type]


@dataclass(frozen=True)
class Filled:
    id: str
    title: str
    folded: bool
    content: Markup


def chapters(view: View) -> dict[str, list[Filled]]:
    """The sections that a study has, under the title of their chapter."""
    templates, by_chapter = templates_for(view.page), dict[str, list[Filled]]()
    shown = (
        (section, seen)
        for section in SECTIONS
        for seen in (view.external_sets if getattr(section, "FOR_EACH_SET", False) else [view])
    )
    for section, seen in shown:
        if not seen.rows(section.NEEDS):
            continue
        template = templates.get_template(f"sections/{section.__name__.rpartition('.')[2]}.html")
        content = Markup(template.render(vars(section), v=seen))
        id = f"{view.study}-{getattr(section, 'ANCHOR', section.NEEDS)}"
        title = section.TITLE
        if seen.external_set:
            id, title = f"{id}-{seen.external_set}", f"{title}: " + name(seen.external_set)
        folded = getattr(section, "FOLDED", False)
        chapter = CHAPTERS[max(place for place in CHAPTERS if place <= section.PLACE)]
        if not view.rows("leader")[0].get("recommended"):
            chapter = chapter.replace("chosen", "top-scoring")
        by_chapter.setdefault(chapter, []).append(Filled(id, title, folded, content))
    return by_chapter


def render(ledger: Ledger, vega: str) -> str:
    """Return the report's HTML. `vega` is the chart library, as `scripts()` returns it."""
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
            overview=overview,
            offered=offered,
            first_claims=next(
                (f"{view.study}-papers" for view in views if view.rows("papers")), None
            ),
            page=page,
            traces=lambda: traces(ledger, page.shown.values()),
            vega=Markup(vega),
        )
    )
