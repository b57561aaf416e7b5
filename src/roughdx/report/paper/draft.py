"""The draft as HTML, with the same parts that the report is made of."""

from collections import Counter

from markupsafe import Markup

from roughdx.report import probabilities, table_one
from roughdx.report.equation_curves import equation_curves
from roughdx.report.incidence import incidence_chart
from roughdx.report.paper import checklists
from roughdx.report.sections import comparison, importance, roc
from roughdx.report.templating import templates_for
from roughdx.report.view import View, name


def draft(view: View, drawn: bool = True) -> str:
    """Return the body of the draft, with its charts if `drawn`.

    The report renders it without charts, so that each fact which the draft links to has a trace.
    """
    counts = Counter[str]()

    def label(kind: str, new: bool = False) -> Markup:
        """Return the label of the next table or figure. A caption passes `new`, to use it up."""
        counts[kind] += new
        return name(f"{kind} {counts[kind] + (not new)}")

    return (
        templates_for(view.page)
        .get_template("paper.html")
        .render(
            v=view,
            drawn=drawn,
            label=label,
            checklists=checklists,
            cohort=table_one,
            curves=probabilities.curves,
            equation_curves=equation_curves,
            incidence_chart=incidence_chart,
            dots=comparison.dots,
            roc=roc.roc,
            importance=importance,
        )
    )
