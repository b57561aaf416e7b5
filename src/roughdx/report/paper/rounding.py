"""The draft's one rounding rule, and the page that prints facts by it."""

from decimal import Decimal
from typing import Any

from markupsafe import Markup

from roughdx.provenance.facts import Fact, display
from roughdx.report.view import Page

REPORT = "../report.html"
# Counts, thresholds, coefficients and values in a predictor's own units are left as they are.
_STYLES = {"error": "number", "ratio": "number", "number": "number"}
# Three decimals would show these as zero. Anything smaller is the noise of arithmetic.
_TINY = 1e-6, 5e-4


def rounded(fact: Fact) -> str:
    """Return a fact's text, with one decimal in a percentage and three in any other estimate.

    A tiny estimate keeps its first digit, since its sign can decide a verdict.
    """
    style = _STYLES.get(fact.about["style"])
    if style and isinstance(fact.value, float) and _TINY[0] <= abs(fact.value) < _TINY[1]:
        return f"{Decimal(f'{fact.value:.0e}'):f}".replace("-", "−")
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
