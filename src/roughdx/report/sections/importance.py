"""What each model relies on, and how the risk changes with it."""

from typing import Any

import altair as alt
from markupsafe import Markup

from roughdx.provenance.facts import Row
from roughdx.report.charts import intervals, labels_height, lines, tooltips
from roughdx.report.view import WRAPPED, View
from roughdx.report.wording import is_numbered

TITLE = "What it relies on"
PLACE = 60
NEEDS = "importance"
SHOWN = 12
LEVELS = Markup(
    "The study sets <code>show_levels: false</code>, so a level goes by its place in the list that "
    "<code>roughdx inspect</code> prints. That number is not its code in the table."
)


def numbered(rows: list[Row]) -> bool:
    """Whether any of these rows calls a level by its number instead of its name."""
    return any(map(is_numbered, rows))


def leading(view: View, model: str) -> list[Row]:
    """Return the model's most important attributes, leaving out those that it never reads."""
    rows = view.rows("importance", model=model)
    return [row for row in rows if row.get("importance_high") or row.get("importance")][:SHOWN]


def ranked(view: View, leading_rows: list[Row]) -> Markup:
    """Draw every model's importance for the attributes of `leading_rows`, in that order."""
    place = {row["attribute"].value: position for position, row in enumerate(leading_rows)}
    rows = [
        row
        for row in view.rows("importance")
        if row.get("attribute") in place and row.get("model") != "no_skill"
    ]
    rows.sort(key=lambda row: place[row["attribute"].value])
    chart = intervals(view, rows, "importance", "attribute")
    labels = [row["attribute"].text.split(" + ")[0] for row in leading_rows]
    return view.figure(chart, "Importance of attributes", labels_height(labels, 30))


def effects(view: View) -> Markup:
    names = dict.fromkeys(row["attribute"].value for row in view.rows("effects"))
    figures = []
    for name in names:
        rows = view.rows("effects", attribute=name)
        height = max(150, labels_height({row["level"].text for row in rows if "level" in row}, 28))
        figures.append(
            view.figure(_effect(view, rows), f"Risk by {view.words.label(name)}", height)
        )
    return Markup().join(figures)


def _effect(view: View, rows: list[Row]) -> Any:
    name, many = rows[0]["attribute"].text, bool(view.rows("per_class"))
    title = (
        "Mean probability" if many else view.words.risk_title("Mean risk", rows[0]["truth"].value)
    )
    top = max(row["risk"].value for row in view.rows("effects"))
    risk: dict[str, Any] = {
        "title": title,
        "axis": alt.Axis(format="~%", tickCount=4),
        "scale": alt.Scale(domain=[0, top], nice=True),
    }
    by = "truth" if many else "model"
    if "value" in rows[0]:
        x = alt.X("value:Q", title=name).scale(zero=False, nice=False).axis(tickCount=5)
        return lines(view, rows, x, alt.Y("risk:Q", **risk), by, all_models=True)
    return (
        view.marks(rows, "risk", "level", by)
        .mark_circle(size=80, opacity=1)
        .encode(
            x=alt.X("risk:Q", **risk),
            # Down the side, where each level has room for its name.
            y=alt.Y("level:N", title=name, sort=None).axis(labelExpr=WRAPPED, labelLimit=0),
            color=view.colour(rows, by),
            tooltip=tooltips(rows[0], by, "level", "risk"),
        )
    )
