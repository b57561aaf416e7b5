"""The models that can be worked out by hand."""

from itertools import combinations

from roughdx.provenance.facts import Fact, Row
from roughdx.report.calculator.models import offered
from roughdx.report.equation_curves import equation_curves
from roughdx.report.sections.importance import LEVELS, numbered

__all__ = ["LEVELS", "equation_curves", "numbered", "offered"]
TITLE = "Score card and equation"
PLACE = 44
NEEDS = "formulas"


def stacking(card: list[Row]) -> list[Fact]:
    """The attributes on which a patient can meet two lines of the card at once."""
    attributes = {
        first.get("attribute"): first["attribute"]
        for first, second in combinations(card, 2)
        if first.get("attribute") == second.get("attribute") and _can_both_hold(first, second)
    }
    return list(attributes.values())


def _can_both_hold(first: Row, second: Row) -> bool:
    by_test = {row.get("test"): row for row in (first, second)}
    if by_test.keys() == {"≥", "<"}:
        return by_test["≥"].get("cut") < by_test["<"].get("cut")
    if by_test.keys() == {"is", "is not"}:
        return first.get("code") != second.get("code")
    return by_test.keys() != {"is"}
