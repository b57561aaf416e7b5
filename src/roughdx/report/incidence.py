"""The chart of cumulative incidence by risk group."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

# From low to high risk. They differ in lightness too, so the order survives in grey print.
_SHADES = ("#56b4e9", "#009e73", "#d55e00", "#40104f")


def incidence_chart(view: View, model: str, prefix: str = "") -> Markup:
    rows, followed = view.rows(f"{prefix}incidence", model=model), view.rows("follow_up")[0]
    groups = list(dict.fromkeys(row["group"].text for row in rows))
    times = sorted({row["time"].value for row in rows})
    shades = [*_SHADES[: len(groups) // 2], *_SHADES[len(groups) // 2 - len(groups) :]]
    event = view.words.untimed_event(followed["positive"].value)
    chart = (
        view.marks(rows, "incidence", "time", "group")
        .mark_line(point=alt.OverlayMarkDef(size=45, opacity=1), strokeWidth=2)
        .encode(
            alt.X("time:Q", title=view.words.time_heading)
            .scale(domain=[0, times[-1]], nice=False)
            .axis(values=times, format="~g"),
            alt.Y("incidence:Q", title=f"Incidence of {event}").axis(format="~%", tickCount=5),
            alt.Color("group:N", title="Risk group")
            .scale(domain=groups, range=shades)
            .legend(orient="bottom"),
            tooltip=tooltips(rows[0], "group", "time", "incidence"),
        )
    )
    return view.figure(chart, f"Cumulative incidence{', external' if prefix else ''}", 260)
