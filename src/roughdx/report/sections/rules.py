"""The rules behind each rule network."""

from roughdx.report.sections.importance import LEVELS, numbered

__all__ = ["LEVELS", "numbered"]
TITLE = "Rules"
PLACE = 150
NEEDS = "rule_counts"
FOLDED = True
