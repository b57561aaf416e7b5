"""Chart forms that several sections use."""

import textwrap
from collections.abc import Collection
from typing import Any

import altair as alt

from roughdx.provenance.facts import Row
from roughdx.report.view import NO_SKILL, WRAPPED, View

_FORMATS = {"percent": ".1%", "percent0": ".0%", "percent2": ".2%", "count": ",d", "mean": ",.1f"}
_FORMATS["digits"] = ".6~g"
# A set of attributes shows its first two, each on a line.
_TWO_LINES = (
    f"indexof(datum.label, ' + ') < 0 ? {WRAPPED} : [split(datum.label, ' + ')[0], '+ ' + "
    "split(datum.label, ' + ')[1] + (split(datum.label, ' + ')[2] ? ' + …' : '')]"
)
SOLID, DASHED = [1, 0], [5, 3]
DASH_KEY = alt.Legend(title=None, orient="bottom", symbolType="stroke", symbolSize=500)


def tooltips(row: Row, *columns: str) -> list[alt.Tooltip]:
    tips = []
    for column in columns:
        label, style = row[column].about["label"], row[column].about["style"]
        if style in ("model", "name", "text"):
            tips.append(alt.Tooltip(f"{column}:N", title=label))
        else:
            tips.append(alt.Tooltip(f"{column}:Q", title=label, format=_FORMATS.get(style, ".4f")))
    return tips


def labels_height(labels: Collection[str], least: int) -> int:
    """The height of an axis that has room for each wrapped label, and `least` pixels for any."""
    most_lines = max((len(textwrap.wrap(label, 24)) for label in labels), default=1)
    return len(labels) * max(least, 13 * most_lines + 4)


def intervals(view: View, rows: list[Row], metric: str, by: str = "model") -> Any:
    """Draw a dot for each row, on a line that shows its interval.

    `by` is the column on the vertical axis. If it is not the model, each model that the reader has
    picked gets a dot of its own on each line.
    """
    ends = (f"{metric}_low", f"{metric}_high")
    if by == "model":
        rows = _unsquashed(rows, ends)
        base = view.marks(rows, metric, by, *ends).encode(color=view.picked_out(rows))
    else:
        base = view.picked_marks(rows, metric, by, *ends).encode(
            yOffset=alt.YOffset("model:N", sort=None)
        )
    order = list(dict.fromkeys(row[by].text for row in rows))
    base = base.encode(
        y=alt.Y(f"{by}:N", sort=order, title=rows[0][by].about["label"]).axis(
            labelExpr="datum.label" if by == "model" else _TWO_LINES
        ),
        tooltip=tooltips(rows[0], *dict.fromkeys(("model", by)), metric, *ends),
    )
    across: dict[str, Any] = {
        "title": rows[0][metric].about["label"],
        "scale": alt.Scale(zero=False),
        "axis": alt.Axis(
            format="~%" if "percent" in rows[0][metric].about["style"] else "~f", tickCount=4
        ),
    }
    line = base.mark_rule(strokeWidth=2).encode(x=alt.X(f"{ends[0]}:Q", **across), x2=ends[1])
    return line + base.mark_circle(size=90, opacity=1).encode(x=alt.X(f"{metric}:Q", **across))


def _unsquashed(rows: list[Row], ends: tuple[str, str]) -> list[Row]:
    """Leave out the model with no skill if it would leave the others under half of the axis."""

    def span(shown: list[Row]) -> float:
        values = [row[end].value for row in shown for end in ends]
        return max(values) - min(values)

    others = [row for row in rows if row.get("model") != NO_SKILL]
    return others if others and 2 * span(others) < span(rows) else rows


def lines(
    view: View,
    rows: list[Row],
    x: alt.X,
    y: alt.Y,
    by: str = "model",
    *more: str,
    clip: bool = False,
    all_models: bool = False,
    dot: int = 40,
) -> Any:
    """Draw a line for each value of `by`. Only picked models are drawn, unless `all_models`."""
    across, up = (str(channel.shorthand).partition(":")[0] for channel in (x, y))
    if by == "model" and not all_models:
        base = view.picked_marks(rows, up, across, *more)
    else:
        base = view.marks(rows, up, across, by, *more).encode(color=view.colour(rows, by))
    dots = alt.OverlayMarkDef(size=dot, clip=clip, opacity=1)
    return base.mark_line(point=dots, strokeWidth=1.5, clip=clip).encode(
        x=x, y=y, tooltip=tooltips(rows[0], by, *more, across, up)
    )


def with_dash_key(chart: Any, dashes: dict[str, list[int]]) -> Any:
    """Add a legend of dashes, by an empty layer: that of a line with dots shows no strokes."""
    key = alt.Chart(alt.sequence(0, 0)).mark_line(color="#555")
    key = key.encode(strokeDash=alt.StrokeDash("data:N", scale=dash_scale(dashes), legend=DASH_KEY))
    return alt.layer(chart, key).resolve_scale(strokeDash="independent")


def dash_scale(dashes: dict[str, list[int]]) -> alt.Scale:
    return alt.Scale(domain=list(dashes), range=list(dashes.values()))


def percent(field: str, title: str) -> alt.Y:
    axis = alt.Axis(format="~%", tickCount=5)
    return alt.Y(f"{field}:Q", title=title, axis=axis, scale=alt.Scale(zero=False))


def doubling(field: str, title: str, rows: list[Row]) -> alt.X:
    """A log-like axis that has room for step zero."""
    last = max(row[field].value for row in rows)
    ticks = [tick for tick in (0, 1, 3, 10, 30, 100, 300, 1000, 10**4, 10**5) if tick <= last]
    scale = alt.Scale(type="symlog", nice=False)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=alt.Axis(values=ticks, format="d"))
