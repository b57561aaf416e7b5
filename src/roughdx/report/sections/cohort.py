"""The cases, by outcome and beside the external ones."""

from roughdx.report.sections.importance import LEVELS, numbered
from roughdx.report.table_one import heads, lines

__all__ = ["LEVELS", "heads", "lines", "numbered"]
TITLE = "Characteristics"
PLACE = 3
NEEDS = "cohort"
