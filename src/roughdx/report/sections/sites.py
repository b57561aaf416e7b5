"""Each site, predicted by models that never saw it."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

TITLE = "Sites"
PLACE = 72
NEEDS = "site_sizes"


def forest(view: View, metric: str) -> Markup:
    """A line for each site's interval, and below them the mean and the range for a new site."""
    model = view.featured.value
    sites, spread = view.rows("sites", model=model), view.rows("site_spread", model=model)
    label = sites[0][metric].about["label"]
    parts = [
        (sites, metric, None),
        (spread, metric, "Mean"),
        (spread, f"next_{metric}", "A new site"),
    ]
    layers, order = [], [row["group"].text for row in sites]
    if spread:
        order += ["Mean", "A new site"]
    for rows, column, name in (part for part in parts if part[0]):
        low, high = f"{column}_low", f"{column}_high"
        base = view.marks(rows, column, low, high, *([] if name else ["group"]))
        base = base.transform_calculate(group=f"'{name}'") if name else base
        base = base.encode(
            y=alt.Y("group:N", scale=alt.Scale(domain=order), title="Site"),
            color=alt.value("#1b242c" if name else view.shade(sites[0])),
            tooltip=tooltips(rows[0], column, low, high),
        )
        scale, axis = alt.Scale(zero=metric == "intercept"), alt.Axis(tickCount=5)
        line = base.mark_rule(strokeWidth=2).encode(
            alt.X(f"{low}:Q", title=label, scale=scale, axis=axis), x2=high
        )
        dot = base.mark_point(
            shape="diamond" if name else "circle", filled=True, size=90, opacity=1
        )
        layers += [line, dot.encode(alt.X(f"{column}:Q", title=label))]
    return view.figure(alt.layer(*layers), f"{label} at each site left out", 24 * len(order))
