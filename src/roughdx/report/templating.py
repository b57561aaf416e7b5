"""Jinja, set up so that whatever a template prints is escaped, and a fact becomes its link."""

from importlib import import_module
from typing import Any

from jinja2 import ChoiceLoader, Environment, FunctionLoader, PackageLoader, StrictUndefined

from roughdx.report.row_names import naming_columns
from roughdx.report.view import Page, name


def _of_section(module: str) -> str:
    return import_module(module).TEMPLATE


def environment(**options: Any) -> Environment:
    return Environment(
        loader=ChoiceLoader([PackageLoader("roughdx.report"), FunctionLoader(_of_section)]),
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
