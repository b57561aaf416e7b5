"""Each site, predicted by models that never saw it."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

TITLE = "Sites"
PLACE = 72
NEEDS = "site_sizes"
TEMPLATE = """
{% from "parts.html" import by_group, only_picked, table, unscored %}
{% set two = not v.rows("per_class") %}
<p>Each site in {{ v.row("site_sizes").column }} was left out in turn, and predicted by models
trained on the others. No model reads that column, and cases with no site only train.
{% if two %}A positive intercept means that the model understates the site's risk.
{% endif %}
The forest plot shows {{ v.featured }}. {{ only_picked() }}</p>
<div class="grid">{{ forest(v, "auc") }}{{ forest(v, "intercept") if two }}</div>
{% if v.rows("site_spread") %}
<h4>What to expect at a new site</h4>
{{ table(v.rows("site_spread"), ("model", "auc", "next_auc", "intercept" * two,
         "next_intercept" * two), v=v) }}
{% else %}
<p>It takes three scored sites to say what to expect at a new one.</p>
{% endif %}
{{ by_group(v, "sites", ("group",)) }}
{{ unscored(
v.rows("site_sizes", scored="no") | rejectattr("group.value", "eq", "(missing)") | list) }}
"""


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
    layers, order = (
        [],
        [*(row["group"].value for row in sites), *["Mean", "A new site"] * len(spread)],
    )
    for rows, column, name in (part for part in parts if part[0]):
        low, high = f"{column}_low", f"{column}_high"
        base = view.marks(rows, column, low, high, *["group"] * (name is None))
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
