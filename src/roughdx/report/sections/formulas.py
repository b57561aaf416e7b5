"""The models that can be worked out by hand."""

from roughdx.report.calculator.models import offered
from roughdx.report.sections.importance import LEVELS, numbered

__all__ = ["LEVELS", "numbered", "offered"]
TITLE = "Score card and equation"
PLACE = 44
NEEDS = "formulas"
