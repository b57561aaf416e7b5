"""Which attributes the rough sets keep."""

import altair as alt
from markupsafe import Markup

from roughdx.report.charts import tooltips
from roughdx.report.view import View

TITLE = "Rough-set reducts"
PLACE = 120
NEEDS = "whole_reduct"
FOLDED = True
TEMPLATE = """
{% from "parts.html" import table %}
{% set whole, data, sizes = v.row("whole_reduct"), v.row("account"), v.row("reduct_sizes") %}
{% if "tolerance" in whole %}
<p>An approximate reduct has the attributes that keep helping when half of the patients are used to
predict the other half. On the whole table it has {{ whole.size }} of {{ data.features }}
attributes: {{ whole.names }}. An attribute can be left out because it is noise, or because another
says the same.</p>
{% else %}
<p>A reduct is a set of attributes that settles the class of as many cases as all attributes do,
and has none to spare. On the whole binned table it has {{ whole.size }} of {{ data.features }}
attributes: {{ whole.names }}. Its dependency, the share of cases settled, is
{{ whole.dependency }}. The core, which every reduct needs, has {{ whole.core }}.
{% if "reducts" in whole %}Reducts in all: {{ whole.reducts }}.{% endif %}</p>
{% endif %}
{% if sizes %}
<p>Being kept is not the same as <a href="#{{ v.study }}-importance">being important</a>.
No score depends on that reduct. Each of the {{ sizes.splits }} training splits selects its
own, and keeps {{ sizes.mean }} attributes on average.
{% if sizes.shown.value < data.features.value %}
The chart has the {{ sizes.shown }} most often kept.{% endif %}</p>
{{ frequency(v) }}
{% endif %}
{% if v.rows("fitness_picks") %}
<details><summary>What the dependency term and the penalty buy</summary>
<p>The fittest subset of the whole table, as the terms of the fitness are added. A subset that
loses part of the positive region is no reduct.</p>
{{ table(v.rows("fitness_picks"),
         ("values", "fitness", "names", "size", "dependency", "bound", "complete")) }}</details>
{% endif %}
"""


def frequency(view: View) -> Markup:
    rows = view.rows("selection")
    chart = (
        view.marks(rows, "share", "name", "count")
        .mark_bar(color="#5b7083")
        .encode(
            # To stack bars, Vega keys an object by their names, and fails on `constructor`.
            x=alt.X("share:Q", stack=None, title="Training splits that keep it")
            .axis(format="%", tickCount=5)
            .scale(domain=[0, 1]),
            y=alt.Y("name:N", sort=None, title="Attribute"),
            tooltip=tooltips(rows[0], "name", "share", "count"),
        )
    )
    return view.figure(chart, "How often each attribute is selected", 18 * len(rows))
