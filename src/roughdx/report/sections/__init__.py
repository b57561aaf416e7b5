"""The sections of a study.

A section is a module of this folder with a `TITLE`, a `PLACE` in the order, the table of facts that
it `NEEDS`, and a Jinja `TEMPLATE` that sees the study as `v` and the module's own functions.
"""

from importlib import import_module
from pkgutil import iter_modules

SECTIONS = sorted(
    (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)),
    key=lambda module: module.PLACE,
)
