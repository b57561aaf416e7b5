"""Jinja, set up so that whatever a template prints is escaped, and a fact becomes its link."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined

from roughdx.provenance.cache import user_cache
from roughdx.provenance.keys import file_hash, key_of
from roughdx.report.row_names import naming_columns
from roughdx.report.view import Page, name


def _compiled(options: list[str]) -> FileSystemBytecodeCache | None:
    """Compiling the templates takes longer than filling them. Jinja notices an edit to one."""
    folder = user_cache("templates") / key_of(version("jinja2"), file_hash(Path(__file__)), options)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None


def environment(**options: Any) -> Environment:
    return Environment(
        bytecode_cache=_compiled(list(options)),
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
