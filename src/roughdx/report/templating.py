"""Jinja, set up so that whatever a template prints is escaped, and a fact becomes its link."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from roughdx.report.row_names import naming_columns
from roughdx.report.view import Page, name


def environment(**options: Any) -> Environment:
    return Environment(
        loader=PackageLoader("roughdx.report"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        **options,
    )


def templates_for(page: Page) -> Environment:
    if page.templates is None:
        page.templates = environment(finalize=page.show)
        page.templates.filters["name"] = name
        page.templates.globals["naming_columns"] = naming_columns
    return page.templates
