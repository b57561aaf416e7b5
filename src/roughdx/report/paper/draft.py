"""The draft as HTML, with the same parts that the report is made of."""

from collections import Counter

from markupsafe import Markup

from roughdx.report import probabilities, table_one
from roughdx.report.paper.checklists import tripod
from roughdx.report.sections import comparison, importance, roc
from roughdx.report.templating import templates_for
from roughdx.report.view import View, name


def draft(view: View, drawn: bool = True) -> str:
    """The report needs its facts, so that each link finds a trace, but not its charts."""
    counts = Counter[str]()

    def label(kind: str, new: bool = False) -> Markup:
        """The number of the next table or figure. Its caption says that it is `new`."""
        counts[kind] += new
        return name(f"{kind} {counts[kind] + (not new)}")

    return (
        templates_for(view.page)
        .get_template("paper.html")
        .render(
            v=view,
            drawn=drawn,
            label=label,
            tripod=tripod,
            cohort=table_one,
            curves=probabilities.curves,
            dots=comparison.dots,
            roc=roc.roc,
            importance=importance,
        )
    )
