"""The sections of a study.

A section is a module of this folder with a `TITLE`, a `PLACE` in the order, and the table of facts
that it `NEEDS`. It may start `FOLDED`, and may have another `ANCHOR` than the name of its table.
With `FOR_EACH_SET`, it is shown once for each external set.
Its Jinja template is the file of the same name in `templates/sections/`, which sees the study as
`v` and everything that the module defines or imports.
"""

from importlib import import_module
from pkgutil import iter_modules

# The reader's questions, by the first place of each.
CHAPTERS = {
    0: "The cases",
    10: "The comparison",
    40: "The chosen model",
    60: "Why it predicts",
    70: "For whom it fails",
    100: "The papers' experiments",
    200: "Paper and audit",
}
SECTIONS = sorted(
    (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)),
    key=lambda module: module.PLACE,
)
