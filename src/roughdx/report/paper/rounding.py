"""The draft's one rounding rule, and the page that prints facts by it."""

from typing import Any

from markupsafe import Markup

from roughdx.provenance.facts import Fact, display
from roughdx.report.view import Page

REPORT = "../report.html"
# Counts, thresholds, coefficients and values in a predictor's own units are left as they are.
_STYLES = {"error": "number", "ratio": "number"}


def rounded(fact: Fact) -> str:
    """Return a fact's text, with one decimal in a percentage and three in any other estimate."""
    style = _STYLES.get(fact.about["style"])
    return display(fact.value, style) if style else fact.text


class DraftPage(Page):
    """A page whose figures follow the draft's rounding, and link to their traces in the report."""

    def text(self, fact: Fact) -> str:
        return rounded(fact) if fact.about["style"] in _STYLES else super().text(fact)

    def show(self, value: Any) -> Any:
        if not isinstance(value, Fact) or value.about["style"] in ("name", "sentence"):
            return super().show(value)
        self.shown[value.id] = value
        link = Markup('<a data-fact="{0}" title="{0}" href="{1}#{0}">{2}</a>')
        return link.format(value.id, REPORT, rounded(value))
